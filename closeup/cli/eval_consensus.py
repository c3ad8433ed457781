"""`closeup eval consensus`: turn a file of votes into verdicts."""

from pathlib import Path

import click

from closeup.cli.options import FILE, NEW_FILE, write_lines

VOTES_A_QUESTION = 3  # a real question seldom gets more


@click.command()
@click.argument("file", type=FILE)
@click.option("--train", "training", type=FILE, multiple=True, help="More items by the same voters, to learn from.")
@click.option("--predictions", type=NEW_FILE, help="Write each item's verdict here, one JSON object a line.")
def consensus(file: Path, training: tuple[Path, ...], predictions: Path | None) -> None:
    """Find each item's verdict from its votes, and compare with the majority.

    FILE is JSON Lines, plain or gzipped. Each line has an item (its id), votes (a list of [voter, class]), and perhaps
    the truth, which is used only for the scores.
    """
    from closeup.trust.crowd import majority_accuracy, marks, one_at_a_time, read_items, with_hindsight

    items = read_items(file)
    rulings = with_hindsight(items, [item for path in training for item in read_items(path)])
    if predictions:
        rows = [{"item": item.item, **ruling._asdict()} for item, ruling in zip(items, rulings, strict=True)]
        write_lines(predictions, rows)
    click.echo(f"{sum(len(item.votes) for item in items):,} votes on {len(items):,} items")
    if any(item.truth is not None for item in items):
        replayed, taken = one_at_a_time(items, VOTES_A_QUESTION)
        click.echo(f"{'majority':<16}{majority_accuracy(items):5.1f}% right")
        for name, found, more in (
            ("with hindsight", rulings, ""),
            ("one at a time", replayed, f", {taken:.1f} votes each"),
        ):
            right, off = marks(items, found)
            click.echo(f"{name:<16}{right:5.1f}% right, confidence off by {off:.1f}{more}")
