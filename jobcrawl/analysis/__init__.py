"""Turn stored postings into answers."""
