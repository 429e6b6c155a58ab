"""What a game and a policy are, and how they are compiled and played. Nothing here names a game."""
