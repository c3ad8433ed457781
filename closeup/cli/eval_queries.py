"""`closeup eval queries`: score the reading of searches on a file."""

import click


@click.command()
def queries() -> None:
    """Score how searches are turned into questions."""
