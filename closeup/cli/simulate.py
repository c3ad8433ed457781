"""`closeup simulate`."""

from importlib.util import find_spec
from pathlib import Path

import click

from closeup.cli.options import NEW_FILE
from closeup.domain import Invalid

PEOPLE_A_PLACE = (1, 4, 16, 64)  # from sparse to crowded
PLOT_FORMATS = (".png", ".svg", ".pdf")


@click.command(context_settings={"show_default": True})
@click.option("--places", default=25, type=click.IntRange(1, 500), help="The places that people ask about.")
@click.option("--hectares", default=100, type=click.IntRange(1, 100_000), help="The area over which they are spread.")
@click.option("--questions", default=10, type=click.IntRange(1, 1000), help="Questions an hour, in the whole area.")
@click.option(
    "--people",
    multiple=True,
    type=click.IntRange(1, 32_000),
    help="A number of people to try; repeat it for more. By default 1, 4, 16 and 64 for each place.",
)
@click.option(
    "--browser-only",
    multiple=True,
    default=(0, 50, 90),
    type=click.IntRange(0, 100),
    help="A percentage of people without a tracker app; repeat it for more.",
)
@click.option("--seeds", default=20, type=click.IntRange(1, 1000), help="The towns to average over, a day in each.")
@click.option("--plot", type=NEW_FILE, help="Draw the figures into this image.")
def simulate(
    places: int,
    hectares: int,
    questions: int,
    people: tuple[int, ...],
    browser_only: tuple[int, ...],
    seeds: int,
    plot: Path | None,
) -> None:
    """Simulate a town, to see how many people an area needs.

    CloseUp's routing rules and the paper's policy (everyone within 200 m) meet the same made-up people. The
    assumptions are in docs/simulation.md.

    \b
    Example, for a campus:
      closeup simulate --places 12 --hectares 40 --browser-only 90
    """
    if plot:
        _check_plot(plot)

    from tqdm import tqdm

    from closeup.simulation import report
    from closeup.simulation.town import Area
    from closeup.simulation.trials import compare

    sizes = sorted(set(people)) or [places * each for each in PEOPLE_A_PLACE]
    shares = sorted({percent / 100 for percent in browser_only})
    days = tqdm(range(seeds), unit="seed", leave=False, disable=None)
    results = compare(Area(places, hectares / 100, questions), sizes, shares, days)
    click.echo(f"Simulated: {places} places on {hectares:,} ha, {questions} questions an hour, {seeds} seeds.")
    click.echo("\n".join(report.describe(results)))
    if plot:
        report.plot(results, plot)


def _check_plot(file: Path) -> None:
    """Before the minute's work, not after it."""
    if file.suffix.lower() not in PLOT_FORMATS:
        raise Invalid(f"--plot needs a file name that ends in one of {', '.join(PLOT_FORMATS)}.")
    if not file.parent.is_dir():
        raise Invalid(f"There is no folder {file.parent}; make it, or give --plot another path.")
    if not find_spec("matplotlib"):
        raise Invalid("--plot needs matplotlib; install CloseUp with its extra `plots`.")
