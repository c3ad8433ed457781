"""Who is let in: tokens, roles and rates."""

import hmac
from typing import Literal

from closeup.api import limits
from closeup.api.limits import Limiter, Rate
from closeup.devices.identities import Caller
from closeup.domain import Forbidden, Scope, Unauthorized
from closeup.services import Services

Access = Literal["open", "device", "key", "caller", "admin"]


class Door:
    def __init__(self, services: Services) -> None:
        self._identities, self._admin_token = services.identities, services.admin_token.encode()
        self.limiter = Limiter(enabled=services.settings.rate_limits == "on")

    async def caller(self, secret: str, address: str) -> Caller:
        if not secret:
            raise Unauthorized("Send a token as `Authorization: Bearer TOKEN`; POST /v1/devices gives one.")
        if caller := self._identities.remembered(secret):
            return caller
        self.limiter.spend(limits.TOKEN_LOOK_UPS, address)
        return await self._identities.look_up(secret)

    async def device(self, secret: str, acting_for: str, address: str, rate: Rate) -> str:
        """The device whose token this is, or the user for whom a service key acts."""
        caller = await self.caller(secret, address)
        if caller.role == "tracker":
            raise Forbidden("A tracker's token can only report fixes; use the device's own token.")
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
