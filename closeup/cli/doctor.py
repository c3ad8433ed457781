"""`closeup doctor`."""

import click

COLOURS = {"ok": "green", "note": "yellow", "FIX": "red"}


@click.command()
def doctor() -> None:
    """Check the settings, database, bus, models and HTTPS, and say what to fix. Nothing is changed."""
    import asyncio
    import os

    from closeup.doctor import examine

    findings = asyncio.run(examine(os.environ))
    for subject, (grade, text) in findings:
        click.echo(f"{click.style(f'{grade:<4}', fg=COLOURS[grade])}  {subject}: {text}")
    if faults := [subject for subject, (grade, _) in findings if grade == "FIX"]:
        raise click.ClickException(f"CloseUp will not work properly until you fix: {', '.join(faults)}.")
