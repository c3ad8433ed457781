"""The figures as text and as a plot."""

import math
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from closeup.domain import MINUTE
from closeup.simulation.policies import CloseUp, Paper
from closeup.simulation.trials import Case, Figures, people_needed

GOALS = (0.5, 0.8, 0.9)  # shares of questions answered in time
COLOURS = {Paper.name: "#e69f00", CloseUp.name: "#0072b2"}
DASHES = (":", "--", "-", "-.")


class Measure(NamedTuple):
    field: str
    heading: tuple[str, str]
    scale: float
    form: str

    def of(self, figures: Figures) -> float:
        return float(getattr(figures, self.field) * self.scale)


MEASURES = (
    Measure("in_time", ("answered in", "10 min, %"), 100, ".1f"),
    Measure("at_all", ("answered", "at all, %"), 100, ".1f"),
    Measure("first_answer_s", ("first answer,", "median min"), 1 / MINUTE, ".1f"),
    Measure("interruptions", ("interruptions", "per answered"), 1, ".1f"),
    Measure("misdirected", ("to one who", "can't know, %"), 100, ".0f"),
    Measure("busiest", ("busiest person's", "interruptions"), 1, ".1f"),
)


def describe(results: Mapping[Case, Figures]) -> Iterator[str]:
    """A table and a piece of advice for each share of people with only a browser."""
    for share in _shares(results):
        yield f"\nWith {share:.0%} of people on only a browser\n"
        for line, start in enumerate(("", "people  policy")):
            yield f"{start:16}" + "".join(f"{each.heading[line]:>{_width(each)}}" for each in MEASURES)
        for case, figures in results.items():
            if case.browser_share == share:
                yield f"{case.people:6,}  {case.policy:8}" + "".join(_cell(each, figures) for each in MEASURES)
        curve = [(people, figures.in_time) for people, figures in _curve(results, share, CloseUp.name)]
        needs = ", ".join(f"{_need(curve, goal)} for {goal:.0%}" for goal in GOALS)
        yield f"\nPeople needed for answers within 10 minutes: {needs}."


def plot(results: Mapping[Case, Figures], file: Path) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(10.5, 6.4), layout="constrained")
    sizes = sorted({case.people for case in results})
    for axes, measure in zip(figure.subplots(2, 3).flat, MEASURES, strict=True):
        for policy, colour in COLOURS.items():
            for number, share in enumerate(_shares(results)):
                values = [measure.of(figures) for _, figures in _curve(results, share, policy)]
                label, dashes = f"{policy}, {share:.0%} on only a browser", DASHES[number % len(DASHES)]
                axes.semilogx(sizes, values, dashes, marker=".", color=colour, label=label)
        axes.set(title=" ".join(measure.heading).capitalize(), xlabel="people", ylim=(0, None))
        axes.set_xticks(sizes, [f"{size:,}" for size in sizes])
        axes.minorticks_off()
        axes.spines[["top", "right"]].set_visible(False)
    figure.suptitle("A simulation, not a field study")
    figure.legend(*axes.get_legend_handles_labels(), loc="outside lower center", ncols=len(COLOURS), frameon=False)
    figure.savefig(file, dpi=100)


def _shares(results: Mapping[Case, Figures]) -> list[float]:
    return sorted({case.browser_share for case in results})


def _curve(results: Mapping[Case, Figures], share: float, policy: str) -> list[tuple[int, Figures]]:
    cases = sorted(case for case in results if (case.browser_share, case.policy) == (share, policy))
    return [(case.people, results[case]) for case in cases]


def _need(curve: list[tuple[int, float]], goal: float) -> str:
    people = people_needed(curve, goal)
    if people is None:
        return f"over {curve[-1][0]:,}"
    return f"at most {people:,.0f}" if people == curve[0][0] else f"about {float(f'{people:.2g}'):,.0f}"


def _width(measure: Measure) -> int:
    return max(map(len, measure.heading)) + 2


def _cell(measure: Measure, figures: Figures) -> str:
    value = measure.of(figures)
    return ("-" if math.isnan(value) else format(value, measure.form)).rjust(_width(measure))
