"""What is searched for: its arguments, the city table, and how a search is split past a board's cap."""
