"""Scores for estimates of recorded traces. These have no surveyed truth, so their own best fixes stand in for it."""

import math
from collections import defaultdict
from collections.abc import Sequence
from statistics import fmean, median_low

from closeup.geo import distance_m
from closeup.presence.replay import Estimate, Recorded

# A still phone is taken to be at the median of its satellite and Wi-Fi fixes, if it has enough of them.
GOOD_FIX_M = 70
MIN_GOOD_FIXES = 10
# A walker is taken to be at their fix when satellites gave it.
SHARP_FIX_M = 10
# An error at which the person can no longer see the place.
FAR_OFF_M = 100

Replayed = Sequence[tuple[Recorded, Estimate]]


def score(fixes: Sequence[Recorded], estimates: Sequence[Estimate]) -> dict[str, float]:
    """The figures that the fixes' modes allow; none where they have no mode."""
    replayed = list(zip(fixes, estimates, strict=True))
    figures = {}
    if errors := still_errors_m(replayed):
        figures["still: placed %"] = 100 * fmean(error < math.inf for error in errors)
        figures[f"still: over {FAR_OFF_M} m off %"] = 100 * fmean(FAR_OFF_M < error < math.inf for error in errors)
    if lags := walking_lags_m(replayed):
        figures["walking: p95 lag m"] = sorted(lags)[math.ceil(0.95 * len(lags)) - 1]
    if walks := [estimate.available for fix, estimate in replayed if fix.mode == "walk"]:
        figures["walking: may be asked %"] = 100 * fmean(walks)
    if rides := [not estimate.available for fix, estimate in replayed if fix.mode == "vehicle"]:
        figures["riding: left alone %"] = 100 * fmean(rides)
    return figures


def still_errors_m(replayed: Replayed) -> list[float]:
    """How far off each estimate of a still phone is; infinite where it gives no position."""
    traces = defaultdict(list)
    for fix, estimate in replayed:
        if fix.mode == "still":
            traces[fix.trace].append((fix, estimate))
    errors = []
    for trace in traces.values():
        good = [fix for fix, _ in trace if fix.accuracy is not None and fix.accuracy <= GOOD_FIX_M]
        if len(good) >= MIN_GOOD_FIXES:
            lat, lon = median_low(fix.lat for fix in good), median_low(fix.lon for fix in good)
            errors += [_error_m(estimate, lat, lon) for _, estimate in trace]
    return errors


def walking_lags_m(replayed: Replayed) -> list[float]:
    return [
        _error_m(estimate, fix.lat, fix.lon)
        for fix, estimate in replayed
        if fix.mode == "walk" and fix.accuracy is not None and fix.accuracy <= SHARP_FIX_M
    ]


def _error_m(estimate: Estimate, lat: float, lon: float) -> float:
    if estimate.lat is None or estimate.lon is None:
        return math.inf
    return distance_m(estimate.lat, estimate.lon, lat, lon)
