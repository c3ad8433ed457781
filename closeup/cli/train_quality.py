"""`closeup train quality`: refit the model that orders written answers."""

from pathlib import Path

import click

from closeup.cli.options import FILE, MODELS_OUT
from closeup.cli.running import with_database
from closeup.domain import Invalid


@click.command()
@click.argument("files", nargs=-1, type=FILE)
@click.option(
    "--feedback", is_flag=True, help="Also learn from this installation's thanks, feedback and hidden answers."
)
@MODELS_OUT
def quality(files: tuple[Path, ...], feedback: bool, out: Path) -> None:
    """Fit answer quality on the project's own examples and on your labelled FILES.

    The files are laid out as for `closeup eval quality`.
    """
    from closeup.sentences import Sentences
    from closeup.settings import Settings
    from closeup.training.quality import fit, from_feedback, read_labelled, written_examples

    examples = [*written_examples(), *(thread for path in files for thread in read_labelled(path))]
    if feedback:
        if not (judged := with_database(lambda database: database.read(from_feedback))):
            raise Invalid("No written answer here has been thanked, judged or hidden yet; leave out --feedback.")
        examples += judged
    folder = fit(examples, Sentences(Settings.read().models)).save(out)
    click.echo(
        f"Fitted on {sum(good is not None for each in examples for good in each.good):,} answers; wrote {folder}."
    )
