"""Who is let in: tokens, roles and rates."""

import hmac
from typing import Literal

from closeup.api import limits
from closeup.api.limits import Limiter, Rate
from closeup.devices.identities import Caller
from closeup.domain import Forbidden, MembersOnly, Scope, Unauthorized
from closeup.services import Services

Access = Literal["open", "device", "key", "caller", "admin"]


# What a closed installation shows to anyone: its pages need these before they can join.
BEFORE_JOINING = ("/v1/status", "/v1/joining", "/v1/devices", "/v1/devices/claim")


class Door:
    def __init__(self, services: Services) -> None:
        self._identities, self._admin_token = services.identities, services.admin_token.encode()
        self.limiter = Limiter(enabled=services.settings.rate_limits == "on")
        self._closed = services.settings.joining == "link"

    async def visitor(self, secret: str, address: str, rate: Rate, path: str) -> None:
        """Anyone may use an open route, unless the installation is closed."""
        self.limiter.spend(rate, address)
        if self._closed and path.startswith("/v1/") and path not in BEFORE_JOINING:
            if not secret:
                raise MembersOnly("This CloseUp is for members; open the join link from whoever runs it.")
            if not hmac.compare_digest(secret.encode(), self._admin_token):
                await self._person_or_key(secret, address)

    async def caller(self, secret: str, address: str) -> Caller:
        if not secret:
            raise Unauthorized("Send a token as `Authorization: Bearer TOKEN`; POST /v1/devices gives one.")
        if caller := self._identities.remembered(secret):
            return caller
        self.limiter.spend(limits.TOKEN_LOOK_UPS, address)
        return await self._identities.look_up(secret)

    async def device(
        self, secret: str, acting_for: str, address: str, rate: Rate, as_venue: Scope | None = None
    ) -> str:
        """The device whose token this is, or the user for whom a service key acts. With `as_venue`, a key of that
        scope may also act as itself."""
        caller = await self._person_or_key(secret, address)
        if caller.role == "key" and as_venue and not acting_for:
            return await self._identities.venue_of(await self.key(secret, address, as_venue))
        device = caller.id
        if caller.role == "key":
            caller.require("users")
            device = await self._identities.user_of(caller, acting_for)
        self.limiter.spend(rate, device)
        return device

    async def key(self, secret: str, address: str, scope: Scope) -> Caller:
        """The service key that this is, if it may be used for this."""
        caller = await self.caller(secret, address)
        caller.require(scope)
        self.limiter.spend(limits.KEY_CALLS, caller.id)
        return caller

    def admin(self, secret: str, address: str) -> None:
        self.limiter.spend(limits.READS, address)
        if not hmac.compare_digest(secret.encode(), self._admin_token):
            raise Unauthorized("This needs the admin token: CLOSEUP_ADMIN_TOKEN, or admin-token in the data folder.")

    async def _person_or_key(self, secret: str, address: str) -> Caller:
        caller = await self.caller(secret, address)
        if caller.role == "tracker":
            raise Forbidden("A tracker's token can only report fixes; use the device's own token.")
        return caller
