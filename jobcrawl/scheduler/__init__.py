"""The leased scheduler: a request counts as done only when its rows are durable and its follow-ups queued."""
