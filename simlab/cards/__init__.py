"""Card tables in and out of spreadsheets. Nothing here names a game."""
