"""What acts on the system from outside: loads and faults."""
