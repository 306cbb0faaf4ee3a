import argparse
from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Any

from jobcrawl.cli import JobcrawlCommand, spider_class
from jobcrawl.errors import BadInput, JobcrawlError

if TYPE_CHECKING:
    from jobcrawl.doctor.findings import Finding

EXAMPLE = "For example: jobcrawl doctor 51job --save reply.json"


class Command(JobcrawlCommand):
    """Check the set-up, and whether a board still answers as expected

    For a board it spends at most five requests, at the board's pace, and stores nothing.
    """

    requires_project = True

    def syntax(self) -> str:
        return "[options] [board]"

    def add_options(self, parser: argparse.ArgumentParser) -> None:
        parser.add_argument("--keyword", default="python", help="what to search for (default: python)")
        parser.add_argument("--city", default="上海", help="where (default: shanghai)")
        parser.add_argument(
            "--save", metavar="FILE", type=Path, help="write a reply, without people or secrets"
        )
        super().add_options(parser)

    def perform(self, args: list[str], opts: argparse.Namespace) -> None:
        from jobcrawl.doctor.machine import check_machine

        if len(args) > 1 or (opts.save and not args):
            raise BadInput("Name one board.", EXAMPLE)
        board = spider_class(self.settings, args[0]) if args else None
        search = {"keyword": opts.keyword, "city": opts.city}
        if board and not board.manners.is_board:
            raise BadInput(f"{board.name} is not a board.", EXAMPLE)
        if board and any("," in value for value in board.read_arguments(search).scope.values()):
            raise BadInput("Five requests are enough for one search only.", "Give one keyword and one city.")
        for finding in check_machine(self.settings, board.manners.transport if board else "http"):
            self.tell(finding)
        if board:
            self.examine(board, search, opts.save)

    def examine(self, board: Any, search: dict[str, str], path: Path | None) -> None:
        from jobcrawl.analysis.destination import replacing
        from jobcrawl.doctor.probe import probe
        from jobcrawl.doctor.scrub import scrubbed
        from jobcrawl.run.consent import require_consent

        # The file is tried first, so that no request is spent for nothing.
        with replacing(path, (".json", ".html", ".txt")) if path else nullcontext() as draft:
            require_consent(self.settings, board.name, board.manners.notice)
            spider = probe(self.settings, board, search, self.tell)
            print(f"Requests to {board.name}: {spider.run.gate.sent}.")
            if not draft:
                return
            if not (reply := spider.rejected or spider.first):
                raise JobcrawlError(f"No reply came, so {path} was not written.")
            draft.write_bytes(scrubbed(spider, reply))
        which = "the reply that was not accepted" if spider.rejected else "the first list"
        print(f"Wrote {path}: {which} (HTTP {reply.status}), scrubbed. Look it over before you share it.")

    def tell(self, finding: "Finding") -> None:
        print(finding, flush=True)
        if finding.verdict == "WRONG":
            self.exitcode = 1
