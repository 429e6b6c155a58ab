"""When a run with `--precision` looks at its interval.

The looks are fixed numbers of games, each a fifth more than the last. So the stopping point depends on the games alone,
never on threads or chunks, and there are too few looks to fish for a narrow interval.
"""

FIRST_LOOK = 1000
DEFAULT_CAP = 10_000_000


def next_look(games: int, cap: int) -> int:
    """The first look that comes at or after `games` games."""
    look = FIRST_LOOK
    while look < games:
        look += look // 500 * 100
    return min(look, cap)
