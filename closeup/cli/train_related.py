"""`closeup train related`: fit the archive's ranker to labels."""

from pathlib import Path

import click

from closeup.cli.options import FILE, MODELS_OUT, progress


@click.command()
@click.argument("files", metavar="[FILE]…", type=FILE, nargs=-1)
@MODELS_OUT
def related(files: tuple[Path, ...], out: Path) -> None:
    """Move the ranking of related questions towards your labels, such as those that the label game exports.

    Without a FILE, the shipped weights are made again from the project's examples, which needs the extra `parser`.
    """
    from closeup.archive.evaluation import engine_over, read_cases
    from closeup.sentences import Sentences
    from closeup.settings import Settings
    from closeup.training.related import cross_validate, fit, from_examples

    settings = Settings.read()
    if files:
        engine, posed = engine_over([case for file in files for case in read_cases(file)], settings, progress)
        weights = fit(engine, posed)
        if measured := cross_validate(engine, posed):
            click.echo("MAP on questions held out of the fitting: {:.1f} before, {:.1f} after".format(*measured))
    else:
        weights = from_examples(Sentences(settings.models))
    click.echo(f"Wrote {weights.write(out)}; start the server with CLOSEUP_MODELS={out} to use it.")
