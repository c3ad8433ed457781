"""`closeup eval`: measure the server's own functions and weights on a file."""

import click

from closeup.cli.eval_positions import positions
from closeup.cli.eval_queries import queries


@click.group("eval", commands=[queries, positions])
def evaluate() -> None:
    """Measure a part of CloseUp on your own data."""
