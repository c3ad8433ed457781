"""What the commands that read and write files share."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import click

from closeup.domain import Invalid

FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
NEW_FILE = click.Path(dir_okay=False, path_type=Path)
MODELS_OUT = click.option(
    "--out",
    required=True,
    type=click.Path(file_okay=False, path_type=Path),
    help="The folder of models to write into; name it in CLOSEUP_MODELS to use it.",
)


def write_lines(file: Path, rows: Iterable[object]) -> None:
    """As JSON Lines."""
    import msgspec

    file.write_bytes(msgspec.json.Encoder().encode_lines(rows))


def progress(starts: Sequence[int]) -> Iterable[int]:
    """A bar for batches of embedding, on a terminal, once the work has taken a second."""
    from tqdm import tqdm

    yield from tqdm(starts, "Embedding", unit="batch", delay=1, leave=False, disable=None)


@contextmanager
def needing_the_extra() -> Iterator[None]:
    try:
        yield
    except ModuleNotFoundError as error:
        raise Invalid(f"Training needs {error.name}; install CloseUp with its extra, as closeup[train].") from None
