"""Numbers and lists in words."""
