"""`closeup train`: make the models."""

import click

from closeup.cli.train_quality import quality
from closeup.cli.train_queries import annotate, generate, mine, understanding
from closeup.cli.train_related import related
from closeup.cli.train_sentences import sentences


@click.group(commands=[mine, annotate, generate, understanding, sentences, quality, related])
def train() -> None:
    """Make the models, from your own examples too.

    For the models that read searches: mine, annotate, then understanding. See docs/training.md.
    """
