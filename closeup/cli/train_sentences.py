"""`closeup train sentences`: make the sentence encoder from its published weights."""

from pathlib import Path

import click

from closeup.cli.options import MODELS_OUT, needing_the_extra


@click.command()
@MODELS_OUT
def sentences(out: Path) -> None:
    """Download the sentence encoder and convert it to int8."""
    with needing_the_extra():
        from closeup.training.sentences import convert

    convert(out / "sentences")
    click.echo(f"Wrote {out / 'sentences'}.")
