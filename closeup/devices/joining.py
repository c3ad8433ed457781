"""Where a new device comes from, and the links that let it into a closed installation."""

import hmac
import secrets
from ipaddress import ip_network

from sqlalchemy import Connection

from closeup.domain import DAY, Forbidden, digest_of
from closeup.settings import Settings, networks
from closeup.store import join_links

# Enough that strangers seldom collide, and those who do merely share a cap.
SOURCE_BYTES = 2
SHARED = "shared-"


class Networks:
    def __init__(self, settings: Settings, secret: str) -> None:
        """Without `secret`, which no backup holds, a source cannot be turned back into an address."""
        self._secret = secret.encode()
        self._shared = networks(settings.shared_networks, "CLOSEUP_SHARED_NETWORKS")

    def source(self, address: str, now: float) -> str:
        """A mark that devices made in one place share. On a shared network, only those made on the same day do."""
        if network := self._shared_network(address):
            return SHARED + self._mark(f"{network} {now // DAY}")
        return self._mark(address)

    def _mark(self, text: str) -> str:
        return hmac.digest(self._secret, text.encode(), "sha256")[:SOURCE_BYTES].hex()

    def _shared_network(self, address: str) -> str | None:
        try:
            own = ip_network(address.removeprefix("::ffff:"))
        except ValueError:
            return None
        return next((str(each) for each in self._shared if each.version == own.version and each.overlaps(own)), None)


def is_shared(source: str) -> bool:
    return source.startswith(SHARED)


def new_code() -> tuple[str, str]:
    """A join link's code, and the digest that is stored in its place."""
    return (code := secrets.token_urlsafe(15)), digest_of(code)


def admit(connection: Connection, code: str, now: float) -> None:
    if not join_links.use(connection, digest_of(code), now):
        raise Forbidden("This CloseUp needs a join link that is still valid; ask whoever runs it for one.")
