"""A regular package, or else the `tests` package that pgx installs would hide this folder."""
