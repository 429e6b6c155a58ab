"""Whether a seat has an advantage, where seats compete."""

import numpy as np
import pandas as pd

from simlab.stats.intervals import bounds_together
from simlab.text.findings import Finding
from simlab.text.words import listed, percent, percent_range


def seat_advantage(seats: pd.DataFrame, games: int, same_bots: bool = True) -> Finding:
    """From one variant's rows of the table `seats`. With other bots in other seats, a gap may be the bots'."""
    value, low, high = bounds_together(seats["wins"], games)
    best = int(value.argmax())
    behind = np.flatnonzero(high < low[best])
    ranges = ", ".join(f"seat {seat + 1} {percent_range(low[seat], high[seat])}" for seat in range(len(value)))
    detail = f"95% intervals that hold together: {ranges}"
    if not len(behind):
        return Finding("These games show no clear advantage for any seat.", detail, minor=True)
    gap = f"{percent(value[best])} against {listed([percent(rate) for rate in value[behind]])}"
    text = f"Seat {best + 1} wins more often than {listed([f'seat {seat + 1}' for seat in behind])}: {gap}."
    if same_bots:
        return Finding(f"{text} If the seats should be equal, give the others a head start.", detail)
    return Finding(f"{text} The seats have different bots: `simlab match` tells the seat from the bot.", detail)
