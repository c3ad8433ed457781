"""`closeup train sentences`: make the sentence encoder from its published weights."""

from pathlib import Path

import click

from closeup.domain import Invalid

OUT = click.option(
    "--out",
    required=True,
    type=click.Path(file_okay=False, path_type=Path),
    help="The folder of models to write into; name it in CLOSEUP_MODELS to use it.",
)


@click.command()
@OUT
def sentences(out: Path) -> None:
    """Download the sentence encoder and convert it to int8."""
    try:
        from closeup.training.sentences import convert
    except ModuleNotFoundError as error:
        raise Invalid(f"Converting needs {error.name}; install CloseUp with its extra, as closeup[train].") from None

    convert(out / "sentences")
    click.echo(f"Wrote {out / 'sentences'}.")
