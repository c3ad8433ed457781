"""`closeup keys`: service keys, with which another app acts for its own users."""

import click

from closeup.cli.running import with_database


@click.group()
def keys() -> None:
    """Manage service keys, which let another app act for its users."""


@keys.command()
@click.argument("name")
def create(name: str) -> None:
    """Print a new key. It cannot be shown again."""
    from closeup.devices.identities import create_key

    click.echo(with_database(lambda database: create_key(database, name)))


@keys.command("list")
def list_keys() -> None:
    """Print the names of the keys in use."""
    from closeup.store import devices

    for name in with_database(lambda database: database.read(devices.key_names)):
        click.echo(name)


@keys.command()
@click.argument("name")
def revoke(name: str) -> None:
    """Stop a key from working. A new key of the same name gets its users back."""
    from closeup.store import devices

    with_database(lambda database: database.write(devices.revoke_key, name))
