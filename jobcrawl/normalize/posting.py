"""Every field of a posting, cleaned once for all boards."""

from jobcrawl.items import RawPosting, Sighting
from jobcrawl.normalize.place import parse_place
from jobcrawl.normalize.requirements import is_agency, parse_education, parse_employment, parse_experience
from jobcrawl.normalize.salary import parse_salary
from jobcrawl.normalize.text import clean_line, clean_text
from jobcrawl.normalize.times import parse_time
from jobcrawl.search.rows import text


def clean(raw: RawPosting) -> Sighting:
    title, company = clean_line(text(raw.title)), clean_line(text(raw.company))
    salary_text, experience = clean_line(text(raw.salary)), text(raw.experience)
    salary = parse_salary(salary_text)
    city, district = parse_place(clean_line(text(raw.place)))
    experience_min, experience_max = parse_experience(experience)
    return Sighting(
        board=raw.board,
        job_id=_printable(raw.job_id),
        url=_printable(raw.url),
        title=title,
        company=company,
        company_id=_printable(raw.company_id),
        city=city,
        district=district,
        salary_text=salary_text,
        salary_min=salary.min,
        salary_max=salary.max,
        salary_period=salary.period,
        salary_months=salary.months,
        currency=salary.currency,
        monthly_min=salary.monthly_min,
        monthly_max=salary.monthly_max,
        experience_min=experience_min,
        experience_max=experience_max,
        education=parse_education(text(raw.education)),
        employment=parse_employment(text(raw.employment), title, experience),
        is_agency=bool(raw.is_agency) or is_agency(title, company),
        is_ad=bool(raw.is_ad),
        skills=_tags(raw.skills),
        benefits=_tags(raw.benefits),
        description=clean_text(text(raw.description)),
        refreshed_at=parse_time(text(raw.refreshed)),
        company_size=clean_line(text(raw.company_size)),
        company_industry=clean_line(text(raw.company_industry)),
        company_stage=clean_line(text(raw.company_stage)),
        keyword=_printable(raw.keyword),
        is_closed=bool(raw.is_closed),
        digest=raw.digest,
        is_detail=raw.is_detail,
        detail_follows=raw.detail_follows,
    )


def _printable(value: object) -> str:
    """For ids and addresses, whose digits must not be taken for a phone number."""
    written = text(value)
    return written if written.isprintable() else "".join(filter(str.isprintable, written))


def _tags(values: object) -> list[str]:
    tags = values if isinstance(values, list | tuple) else [values]
    return list(dict.fromkeys(filter(None, map(clean_line, map(text, tags)))))
