"""`closeup keys`: service keys, with which another app acts for its own users."""

from typing import get_args

import click

from closeup.cli.running import with_database
from closeup.domain import Scope


@click.group()
def keys() -> None:
    """Manage service keys, which let another app act for its users."""


@keys.command()
@click.argument("name")
@click.option(
    "--scope",
    "scopes",
    type=click.Choice(get_args(Scope)),
    multiple=True,
    default=get_args(Scope),
    help="What the key may do; repeat for several. By default, everything.",
)
def create(name: str, scopes: tuple[Scope, ...]) -> None:
    """Print a new key. It cannot be shown again."""
    from closeup.devices.identities import create_key

    click.echo(with_database(lambda database: create_key(database, name, scopes)))


@keys.command("list")
def list_keys() -> None:
    """Print the keys in use, with their scopes."""
    from closeup.store import devices

    for key in with_database(lambda database: database.read(devices.keys)):
        click.echo(f"{key.name}\t{' '.join(key.scopes)}")


@keys.command()
@click.argument("name")
def revoke(name: str) -> None:
    """Stop a key from working. A new key of the same name gets its users back."""
    from closeup.store import devices

    with_database(lambda database: database.write(devices.revoke_key, name))
