"""`sim compare`: paired differences between two experiments."""
