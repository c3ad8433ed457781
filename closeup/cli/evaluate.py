"""`closeup eval`: measure the server's own functions and weights on a file."""

import click

from closeup.cli.eval_consensus import consensus
from closeup.cli.eval_positions import positions
from closeup.cli.eval_quality import quality
from closeup.cli.eval_queries import queries
from closeup.cli.eval_related import related


@click.group("eval", commands=[queries, positions, consensus, quality, related])
def evaluate() -> None:
    """Measure a part of CloseUp on your own data."""
