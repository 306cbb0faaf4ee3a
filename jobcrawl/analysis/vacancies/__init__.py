"""Gives one `vacancy_id` to the postings that advertise one vacancy. docs/vacancies.md has the rules."""

from jobcrawl.analysis.vacancies.linking import link_vacancies

__all__ = ["link_vacancies"]
