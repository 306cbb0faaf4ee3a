from jobcrawl.commands import fetch


class Command(fetch.Command):
    __doc__ = fetch.Command.__doc__
