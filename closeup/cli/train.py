"""`closeup train`: make the models that read queries."""

import click


@click.group()
def train() -> None:
    """Train the models that turn a search into a question."""
