"""A request inside a function's pod."""
