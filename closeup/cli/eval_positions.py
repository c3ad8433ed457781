"""`closeup eval positions`: replay recorded fixes through the position estimator."""

from pathlib import Path

import click

from closeup.cli.options import FILE, NEW_FILE, write_lines


@click.command()
@click.argument("file", type=FILE)
@click.option("--predictions", type=NEW_FILE, help="Write the estimate after each fix here, one JSON object a line.")
def positions(file: Path, predictions: Path | None) -> None:
    """Replay GPS traces, and score where the phones are judged to be.

    FILE is a CSV file, plain or gzipped, with the columns trace, t (epoch seconds), lat, lon, accuracy (metres) and
    speed (m/s, may be empty). With a column mode (still, walk, vehicle) the scores are printed too.
    """
    from closeup.presence.replay import read_fixes, replay
    from closeup.presence.scores import score

    fixes = read_fixes(file)
    estimates = replay(fixes)
    if predictions:
        write_lines(predictions, (estimate._asdict() for estimate in estimates))
    click.echo(f"{len(fixes):,} fixes in {len({fix.trace for fix in fixes}):,} traces")
    for name, figure in score(fixes, estimates).items():
        click.echo(f"{name:<28}{figure:6.1f}")
