"""What each command says: one module for each kind of result."""
