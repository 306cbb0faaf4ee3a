"""The real postings in ../shared/postings."""

import gzip
from functools import cache

import orjson

from jobcrawl.items import RawPosting
from tests.support.shell import SHARED

FOLDER = SHARED / "postings"


@cache
def rows():
    with gzip.open(FOLDER / "postings.jsonl.gz") as lines:
        return [orjson.loads(line) for line in lines]


def values(column):
    return [row[column] for row in rows() if row[column]]


def raw_posting(row):
    return RawPosting(
        board=row["platform"],
        job_id=row["row_id"],
        url=f"https://example.com/{row['row_id']}",
        title=row["title"] or "",
        company=row["company"] or "",
        place=row["location_text"] or "",
        salary=row["salary_text"] or "",
        experience=row["experience_text"] or "",
        education=row["education_text"] or "",
        skills=row["tags"] or [],
        description=row["description"] or "",
        refreshed=row["published_text"] or "",
        company_size=row["company_size_text"] or "",
        company_industry=row["industry"] or "",
        company_stage=row["company_type_or_stage_text"] or "",
    )
