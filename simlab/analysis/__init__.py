"""Statistics, and the answers built on them. Nothing here names a game."""
