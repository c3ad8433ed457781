"""How much a caller may send, and how often."""

import math
import time
from ipaddress import ip_network
from typing import NamedTuple

from cachetools import LRUCache

from closeup.domain import HOUR, MINUTE, TooMany

BODY_BYTES = 64 * 1024
BATCH_BYTES = 4 * 1024 * 1024  # 10,000 fixes with long device ids, or a tracker's largest batch, with room to spare
STREAM_MESSAGE_BYTES = 16 * 1024
CALLERS_REMEMBERED = 200_000


class Rate(NamedTuple):
    """`most` in any `seconds`, all of which may come at once."""

    what: str
    most: int
    seconds: float


# For each network address, which may be a whole campus.
READS = Rate("requests from one address", 30_000, MINUTE)
SEARCHES = Rate("searches from one address", 6_000, MINUTE)
NEW_DEVICES = Rate("new devices from one shared address", 6_000, 10 * MINUTE)
# A full lecture hall can scan one poster at once.
UNSHARED_DEVICES = Rate("new devices from an address that is not in CLOSEUP_SHARED_NETWORKS", 500, HOUR)
TOKEN_LOOK_UPS = Rate("unfamiliar tokens from one address", 20_000, MINUTE)
# For each device.
CALLS = Rate("requests from one device", 600, MINUTE)
FIXES = Rate("location reports from one device", 1_200, MINUTE)
ASKS = Rate("questions from one device", 30, HOUR)
ANSWERS = Rate("answers from one device", 120, HOUR)
NOTES = Rate("notes from one device", 10, HOUR)
REPORTS = Rate("reports and blocks from one device", 30, HOUR)
# For each service key.
KEY_CALLS = Rate("requests from one service key", 60_000, MINUTE)


class Limiter:
    """For each caller and rate, the time at which its allowance will be whole again."""

    def __init__(self, *, enabled: bool) -> None:
        self._enabled = enabled
        self._whole_at: LRUCache[tuple[str, str], float] = LRUCache(CALLERS_REMEMBERED)

    def spend(self, rate: Rate, caller: str) -> None:
        if not self._enabled:
            return
        now, key = time.monotonic(), (rate.what, caller)
        whole_at = max(self._whole_at.get(key, now), now) + rate.seconds / rate.most
        if (wait_s := whole_at - now - rate.seconds) > 1e-6:
            limit = f"{rate.most:,} {rate.what} in {rate.seconds / MINUTE:g} min"
            raise TooMany(f"The limit is {limit}; try again in {math.ceil(wait_s)} s.", wait_s)
        self._whole_at[key] = whole_at


def network_of(client: tuple[str, int] | None) -> str:
    """An IPv4 address, or the /64 that one IPv6 subscriber can fill with addresses."""
    host = client[0] if client else ""
    if ":" not in host or "." in host:
        return host
    try:
        return str(ip_network((host, 64), strict=False))
    except ValueError:
        return host
