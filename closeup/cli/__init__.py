"""The `closeup` command. Each command's module is loaded when it is wanted, and imports heavy parts as it runs."""

import gc
from pkgutil import resolve_name

import click

from closeup.domain import COLLECT_AFTER, Problem

COMMANDS = {
    "serve": "closeup.cli.serve:serve",
    "search": "closeup.cli.search:search",
    "ask": "closeup.cli.ask:ask",
    "places": "closeup.cli.places:places",
    "archive": "closeup.cli.archive:archive",
    "keys": "closeup.cli.keys:keys",
    "backup": "closeup.cli.backup:backup",
    "restore": "closeup.cli.backup:restore",
    "doctor": "closeup.cli.doctor:doctor",
    "simulate": "closeup.cli.simulate:simulate",
    "train": "closeup.cli.train:train",
    "eval": "closeup.cli.evaluate:evaluate",
}


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return resolve_name(COMMANDS[cmd_name]) if cmd_name in COMMANDS else None

    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise  # click ends quietly when the reader of its output has gone
        except (Problem, OSError) as error:
            raise click.ClickException(str(error)) from None


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(package_name="closeup")
def main() -> None:
    """CloseUp puts live questions about a place to the people who are there.

    Try `closeup serve --demo`. Settings are environment variables, listed in docs/settings.md.
    """
    gc.set_threshold(COLLECT_AFTER)
