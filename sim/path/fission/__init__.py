"""What Fission does on every request: the index, the dial ladder, and the executor's cache."""
