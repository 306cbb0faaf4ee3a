"""What all workers share: pace, budgets, pauses, proxy health and cookies."""
