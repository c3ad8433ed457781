"""`closeup eval related`: order each question's candidates, and score the order."""

from pathlib import Path

import click

from closeup.cli.options import FILE, NEW_FILE, progress, write_lines


@click.command()
@click.argument("file", type=FILE)
@click.option("--train", "training", type=FILE, multiple=True, help="Fit on this labelled file first, for this run.")
@click.option("--predictions", type=NEW_FILE, help="Write each candidate's score here.")
def related(file: Path, training: tuple[Path, ...], predictions: Path | None) -> None:
    """Rank candidate questions as the archive does, and measure how well the related ones come first.

    FILE is JSON Lines, plain or gzipped. Each line has an id, a subject, a body and related: candidates with an id, a
    subject, a body, and perhaps comments and a label (PerfectMatch, Relevant or Irrelevant). The label game exports it.
    """
    from closeup.archive.evaluation import engine_over, mean_average_precision, predict, read_cases
    from closeup.settings import Settings
    from closeup.training.related import fit

    settings, cases = Settings.read(), read_cases(file)
    lessons = [case for path in training for case in read_cases(path)]
    fitted = fit(*engine_over(lessons, settings, progress)) if lessons else None
    engine, posed = engine_over(cases, settings, progress)
    engine.weights = fitted or engine.weights
    scores = predict(engine, posed)
    if predictions:
        rows = (
            {"question": case.id, "id": candidate.id, "score": score}
            for case, its in zip(cases, scores, strict=True)
            for candidate, score in zip(case.related, its.tolist(), strict=True)
        )
        write_lines(predictions, rows)
    click.echo(f"{len(cases):,} questions with {sum(map(len, scores)):,} candidates")
    if (precision := mean_average_precision(posed, scores)) is not None:
        click.echo(f"MAP  {precision:.1f}")
