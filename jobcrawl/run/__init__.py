"""One process's part in a run: what the scheduler, the middlewares and the pipelines share."""
