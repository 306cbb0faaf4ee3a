"""A local imitation of the three boards, with made-up postings."""
