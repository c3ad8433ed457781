"""`closeup eval quality`: score the written answers in a file of threads."""

from pathlib import Path

import click

from closeup.cli.options import FILE, NEW_FILE, write_lines


@click.command()
@click.argument("file", type=FILE)
@click.option("--train", "training", type=FILE, multiple=True, help="Fit on this labelled file first, for this run.")
@click.option("--predictions", type=NEW_FILE, help="Write each comment's score here, one JSON object a line.")
def quality(file: Path, training: tuple[Path, ...], predictions: Path | None) -> None:
    """Score written answers, and measure how well the good ones come first.

    FILE is JSON Lines, plain or gzipped. Each line has a subject, perhaps a body and a user, and comments, each with
    an id, a text, and perhaps a user and a label (Good, PotentiallyUseful or Bad).
    """
    from closeup.sentences import Sentences
    from closeup.settings import Settings
    from closeup.training.quality import fit, measure, read_labelled, read_threads, written_examples
    from closeup.trust.quality import Quality, Weights

    threads, models = read_threads(file), Settings.read().models
    labelled, sentences = [thread for path in training for thread in read_labelled(path)], Sentences(models)
    model = Quality(fit([*written_examples(), *labelled], sentences) if labelled else Weights.load(models), sentences)
    scores = [model.score(each.thread) for each in threads]
    if predictions:
        pairs = (
            pair for each, scored in zip(threads, scores, strict=True) for pair in zip(each.ids, scored, strict=True)
        )
        write_lines(predictions, ({"id": id, "score": score} for id, score in pairs))
    click.echo(f"{sum(map(len, scores)):,} answers in {len(threads):,} threads")
    for name, figure in measure(threads, scores).items():
        click.echo(f"{name}  {figure:.3f}")
