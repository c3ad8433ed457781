"""Load on a server through HTTP, from wrk on loopback, and the rows of the table that a run prints."""

import json
import shutil
import subprocess
import tempfile
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from tests.support.machine import require

# Sends the file's requests in turn, each on as many lines as it has fields, and prints the totals as JSON.
SCRIPT = """
local requests, at = {}, 0
function init(args)
  local next_line = io.lines(args[1])
  for method in next_line do
    local path, token, body = next_line(), next_line(), next_line()
    local headers = {["Content-Type"] = "application/json", Authorization = token ~= "" and "Bearer " .. token or nil}
    requests[#requests + 1] = wrk.format(method, path, headers, body ~= "" and body or nil)
  end
end
function request()
  at = at % #requests + 1
  return requests[at]
end
function done(summary, latency)
  local e = summary.errors
  print(string.format("[%d, %d, %d, %d, %d]", summary.requests, summary.duration,
    latency:percentile(50), latency:percentile(99), e.connect + e.read + e.write + e.status + e.timeout))
end
"""


class Request(NamedTuple):
    method: str
    path: str
    token: str = ""
    body: str = ""


class Timing(NamedTuple):
    per_second: float
    p50_ms: float
    p99_ms: float

    @classmethod
    def of(cls, seconds: Sequence[float], elapsed_s: float | None = None) -> "Timing":
        """From each operation's duration. Without `elapsed_s` they are taken to have run one after another."""
        ordered = sorted(seconds)
        p50, p99 = (1000 * ordered[int(share * len(ordered))] for share in (0.5, 0.99))
        return cls(len(ordered) / (elapsed_s or sum(ordered)), p50, p99)

    def times(self, each: int) -> "Timing":
        """Counting items, where one operation carries many."""
        return self._replace(per_second=self.per_second * each)


def hammer(url: str, requests: Iterable[Request], *, seconds: int = 4, connections: int = 32) -> Timing:
    """Send the requests in turn, starting over if they run out. Every one has to succeed."""
    require(shutil.which("wrk"), "wrk is not installed (apt install wrk, or brew install wrk)")
    with tempfile.TemporaryDirectory() as folder:
        script, lines = Path(folder, "load.lua"), Path(folder, "requests")
        script.write_text(SCRIPT)
        lines.write_text("".join(f"{field}\n" for request in requests for field in request))
        options = ["-t1", f"-c{connections}", f"-d{seconds}s", "--timeout", "10s", "-s", script]
        printed = subprocess.check_output(["wrk", *options, url, "--", lines], text=True)
    count, microseconds, p50, p99, errors = json.loads(printed.splitlines()[-1])
    assert not errors, printed
    return Timing(1e6 * count / microseconds, p50 / 1000, p99 / 1000)


def warmed(url: str, requests: Sequence[Request]) -> Timing:
    """As `hammer`, once a quarter of the requests have had the server start its threads or processes."""
    hammer(url, requests[: len(requests) // 4])
    return hammer(url, requests[len(requests) // 4 :], seconds=8)
