"""`closeup eval positions`: replay recorded fixes through the position estimator."""

from pathlib import Path

import click


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option(
    "--predictions",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Write the estimate after each fix here, one JSON object a line.",
)
def positions(file: Path, predictions: Path | None) -> None:
    """Replay GPS traces, and score where the phones are judged to be.

    FILE is a CSV file, plain or gzipped, with the columns trace, t (epoch seconds), lat, lon, accuracy (metres) and
    speed (m/s, may be empty). With a column mode (still, walk, vehicle) the scores are printed too.
    """
    import orjson

    from closeup.presence.replay import read_fixes, replay
    from closeup.presence.scores import score

    fixes = read_fixes(file)
    estimates = replay(fixes)
    if predictions:
        predictions.write_bytes(b"".join(orjson.dumps(estimate._asdict()) + b"\n" for estimate in estimates))
    click.echo(f"{len(fixes):,} fixes in {len({fix.trace for fix in fixes}):,} traces")
    for name, figure in score(fixes, estimates).items():
        click.echo(f"{name:<28}{figure:6.1f}")
