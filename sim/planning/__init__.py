"""Searches made of many runs: capacity, the cheapest set-up, and paired comparisons."""
