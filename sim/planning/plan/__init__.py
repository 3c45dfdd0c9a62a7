"""`sim plan`: the cheapest set-up that holds."""
