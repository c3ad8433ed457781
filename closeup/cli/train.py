"""`closeup train`: make the models that read queries."""

import click

from closeup.cli.train_sentences import sentences


@click.group(commands=[sentences])
def train() -> None:
    """Train the models that turn a search into a question."""
