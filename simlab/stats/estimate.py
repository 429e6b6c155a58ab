"""A figure with its interval."""

from typing import Any, NamedTuple


class Estimate(NamedTuple):
    """A figure with its interval, or arrays of them."""

    value: Any
    low: Any
    high: Any

    @property
    def sign(self) -> int:
        """1 or -1 if the whole interval is above or below 0, and otherwise 0."""
        return int(self.low > 0) - int(self.high < 0)

    @property
    def half_width(self) -> Any:
        return (self.high - self.low) / 2
