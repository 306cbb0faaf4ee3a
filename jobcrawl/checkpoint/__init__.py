"""A run's queue, leases, seen set and counts, changed atomically: in SQLite or in Redis."""
