"""95% confidence intervals for shares."""

from typing import Any, TypedDict

import numpy as np
from scipy.special import betaincinv

_WIDEST = 0.75


class Interval(TypedDict):
    value: float
    low: float
    high: float


def bounds(hits: Any, tries: Any, unseen: Any = np.inf) -> tuple[Any, Any]:
    """Clopper and Pearson's interval, for counts or arrays of them. Wilson's falls short for rare classes.

    It is for the share among `unseen` further patents, which varies the more the fewer those are.
    """
    weight = 1 / (1 + tries / np.maximum(unseen, 1))
    hits, misses = hits * weight, (tries - hits) * weight
    low = np.where(hits > 0, betaincinv(np.maximum(hits, 1e-9), misses + 1, 0.025), 0.0)
    return low, np.where(misses > 0, betaincinv(hits + 1, np.maximum(misses, 1e-9), 0.975), 1.0)


def share(hits: int, tries: int, unseen: float = np.inf) -> Interval | None:
    """None where there is nothing to take a share of."""
    low, high = bounds(hits, tries, unseen)
    if np.isfinite(whole := max(unseen, 1)):  # A share of few patents takes few values.
        low, high = np.floor(low * whole) / whole, np.ceil(high * whole) / whole
    return {"value": hits / tries, "low": float(low), "high": float(high)} if tries else None


def is_telling(interval: Interval) -> bool:
    """A share from two or three patents says nothing, but its figure would be remembered."""
    return interval["high"] - interval["low"] <= _WIDEST


def in_words(interval: Interval, decimals: int = 0) -> str:
    value, low, high = (f"{part:.{decimals}%}" for part in (interval["value"], interval["low"], interval["high"]))
    return f"{value} (95% interval {low} to {high})"
