"""The server's log: a line of JSON for each record, on standard error, with no query, position or token in it."""

import logging
import traceback
from datetime import UTC, datetime

import orjson


class JsonLines(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        line: dict[str, object] = {
            "time": datetime.fromtimestamp(record.created, UTC),
            "level": record.levelname.lower(),
            "logger": record.name,
            # asyncio adds the repr of a task, and so of its arguments and its error, on further lines.
            "message": record.getMessage().partition("\n")[0],
        }
        # An error's own text may quote what a person sent, so only its type and its stack are kept.
        if record.exc_info and (error := record.exc_info[1]):
            frames = traceback.extract_tb(error.__traceback__)
            line["error"] = type(error).__qualname__
            line["stack"] = [f"{frame.filename}:{frame.lineno} in {frame.name}" for frame in frames]
        return orjson.dumps(line, option=orjson.OPT_UTC_Z).decode()


def start_logging() -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(JsonLines())
    # Below this level, libraries log the URLs that they are given.
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
