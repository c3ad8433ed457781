"""Raw fixes, the paper's plain hull peeling and our estimator, on real phones' traces.

Prints the scores and, where matplotlib is installed, redraws docs/images/positions.png.
"""

import math
from collections import defaultdict, deque
from pathlib import Path
from statistics import fmean

import numpy as np
import pytest

from closeup.presence.replay import Estimate, read_fixes, replay
from closeup.presence.scores import score, still_errors_m, walking_lags_m
from closeup.settings import Settings

PLOT = Path(__file__).parents[1] / "docs/images/positions.png"
WINDOW = 10
# The paper leaves riding to the phone's own word, which these traces lack. The phone's own speed stands in for it.
RIDING_MPS = 3


def as_reported(fix, lat, lon):
    return Estimate(lat, lon, available=(fix.speed or 0) <= RIDING_MPS)


def raw(fixes):
    return [as_reported(fix, fix.lat, fix.lon) for fix in fixes]


def is_corner(point, others):
    """Whether all the others lie to one side of some line through the point."""
    bearings = sorted(math.atan2(y - point[1], x - point[0]) for x, y in others if (x, y) != point)
    gaps = (
        b - a for a, b in zip(bearings, [*bearings[1:], *(first + math.tau for first in bearings[:1])], strict=True)
    )
    return max(gaps, default=math.tau) > math.pi


def plain_peeling(fixes):
    """The mean of the last ten fixes, less the corners of their convex hull."""
    windows, estimates = defaultdict(lambda: deque(maxlen=WINDOW)), []
    for fix in fixes:
        (window := windows[fix.trace]).append((fix.lat, fix.lon))
        inner = [point for point in window if not is_corner(point, window)] or window
        estimates.append(as_reported(fix, *map(fmean, zip(*inner, strict=True))))
    return estimates


def draw(fixes, estimates):
    figure = pytest.importorskip("matplotlib.figure").Figure(figsize=(9, 3.4), layout="constrained")
    panels = {
        "A still phone: distance from where it lies": still_errors_m,
        "A walker: lag behind a sharp fix": walking_lags_m,
    }
    distances_m = np.geomspace(1, 1000, 200)
    for axes, (title, measure) in zip(figure.subplots(1, 2), panels.items(), strict=True):
        for (name, guesses), colour in zip(estimates.items(), ("#888888", "#e69f00", "#0072b2"), strict=True):
            errors = np.array(measure(list(zip(fixes, guesses, strict=True))))
            beyond = [100 * np.mean((errors > limit) & np.isfinite(errors)) for limit in distances_m]
            axes.semilogx(distances_m, beyond, label=name, color=colour, linewidth=2)
        axes.set(title=title, xlabel="metres", ylabel="% of estimates further off than this")
        axes.xaxis.set_major_formatter("{x:g}")
        axes.spines[["top", "right"]].set_visible(False)
    axes.legend(frameon=False)
    figure.savefig(PLOT, dpi=110, metadata={"Software": None})


def test_estimators_side_by_side(capsys):
    folder = Settings.read().public_data
    if not (files := sorted(folder.glob("gps/*.csv*")) if folder else []):
        pytest.skip("CLOSEUP_PUBLIC_DATA names no folder with traces in gps/; see docs/positions.md")
    fixes = [fix for file in files for fix in read_fixes(file)]
    estimates = {"raw fixes": raw(fixes), "plain peeling": plain_peeling(fixes), "CloseUp": replay(fixes)}
    scores = {name: score(fixes, guesses) for name, guesses in estimates.items()}
    with capsys.disabled():
        print(f"\n{f'{len(fixes):,} fixes':<28}" + "".join(f"{name:>15}" for name in scores))
        for row in scores["CloseUp"]:
            print(f"{row:<28}" + "".join(f"{figures[row]:>15.1f}" for figures in scores.values()))
    assert min(scores, key=lambda name: scores[name]["still: over 100 m off %"]) == "CloseUp"
    draw(fixes, estimates)
