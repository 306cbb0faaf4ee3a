"""Collects public job postings into ClickHouse and turns them into answers."""
