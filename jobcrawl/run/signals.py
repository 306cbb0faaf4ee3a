"""Scrapy signals about a run."""

run_opened = object()  # run
run_stopped = object()  # run, record, and `recorded`: whether this worker is the one that wrote the outcome
