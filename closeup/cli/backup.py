"""`closeup backup` and `closeup restore`."""

from pathlib import Path

import click

from closeup.cli.options import FILE, NEW_FILE


@click.command()
@click.argument("file", type=NEW_FILE)
def backup(file: Path) -> None:
    """Copy what is stored into one file. The server may be running.

    Who asked, answered or was invited to which question is left out.
    """
    import asyncio

    from closeup.settings import Settings
    from closeup.store.backup import back_up

    click.echo(f"Saved {asyncio.run(back_up(Settings.read(), file)):,} rows to {file}.")


@click.command()
@click.argument("file", type=FILE)
@click.option("--replace", is_flag=True, help="Discard whatever the installation holds now.")
def restore(file: Path, replace: bool) -> None:
    """Load a backup into SQLite or PostgreSQL. Stop the server first."""
    import asyncio

    from closeup.settings import Settings
    from closeup.store import backup

    click.echo(f"Restored {asyncio.run(backup.restore(Settings.read(), file, replace=replace)):,} rows from {file}.")
