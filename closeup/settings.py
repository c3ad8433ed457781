"""Every setting, declared once. Each is read from the environment variable `CLOSEUP_` + its name in capitals."""

import os
from collections.abc import Mapping
from ipaddress import IPv4Network, IPv6Network, ip_network
from pathlib import Path
from typing import Annotated, Literal

import msgspec
import platformdirs
from msgspec import Meta

from closeup.domain import Invalid

PACKAGE = Path(__file__).parent
# A wheel carries a copy of the models; a checkout has them at its top.
SHIPPED_MODELS = PACKAGE / "_models" if (PACKAGE / "_models").is_dir() else PACKAGE.parent / "models"


def model_folder(models: Path, name: str) -> Path:
    """An operator's folder may hold only some of the models; the shipped ones stand in for the rest."""
    return models / name if (models / name).is_dir() else SHIPPED_MODELS / name


def entries(setting: str) -> list[str]:
    """Of a setting that is a list."""
    return setting.replace(",", " ").split()


def networks(setting: str, name: str) -> list[IPv4Network | IPv6Network]:
    try:
        return [ip_network(entry, strict=False) for entry in entries(setting)]
    except ValueError as error:
        raise Invalid(f"{name} is wrong ({error}); list networks as 192.0.2.0/24, 198.51.100.7.") from None


def _about(description: str, *, pattern: str | None = None) -> Meta:
    return Meta(description=description, pattern=pattern)


class Settings(msgspec.Struct, frozen=True, kw_only=True, rename=lambda name: f"CLOSEUP_{name.upper()}"):
    data: Annotated[Path, _about("The folder for all that is stored; by default the user's data folder.")] = (
        platformdirs.user_data_path("closeup", appauthor=False)
    )
    database_url: Annotated[
        str, _about("`postgresql://…`; unset, SQLite in the data folder.", pattern="^$|^postgres(ql)?://")
    ] = ""
    nats_url: Annotated[
        str,
        _about(
            "`nats://…`, or several parted by commas, to serve as one with other nodes.", pattern="^$|^(nats|tls)://"
        ),
    ] = ""
    admin_token: Annotated[str, _about("Opens the console; unset, one is made and kept in the data folder.")] = ""
    rate_limits: Annotated[
        Literal["on", "off"], _about("`off` lifts the request limits for load tests, never people's budgets.")
    ] = "on"
    models: Annotated[Path, _about("A folder that `closeup train` wrote; by default the shipped models.")] = (
        SHIPPED_MODELS
    )
    overpass_url: Annotated[
        str, _about("The Overpass server that `closeup places fetch` asks.", pattern="^https?://")
    ] = "https://overpass-api.de/api/interpreter"
    archive_stages: Annotated[str, _about("The stages that look for related questions; see docs/archive.md.")] = (
        "concepts,embeddings,copies,ranker"
    )
    public_data: Annotated[Path | None, _about("The public data sets that training and benchmarks read.")] = None
    public_url: Annotated[
        str, _about("The address at which people reach the server, for links and QR codes.", pattern="^$|^https?://")
    ] = ""
    trusted_proxies: Annotated[
        str, _about("The addresses or networks, parted by commas, whose `X-Forwarded-For` is believed.")
    ] = ""
    cors_origins: Annotated[str, _about("The origins, parted by commas, whose pages may call the API; `*` is any.")] = (
        ""
    )
    most_streams: Annotated[int, _about("Open streams that one node takes before it refuses more."), Meta(ge=1)] = (
        50_000
    )
    shared_networks: Annotated[
        str, _about("The addresses or networks, parted by commas, that many honest people share, such as a campus.")
    ] = ""
    joining: Annotated[
        Literal["open", "link"], _about("`link` closes the installation to all but those with a join link.")
    ] = "open"
    tile_url: Annotated[
        str, _about("Where the map's streets come from, with `{z}`, `{x}` and `{y}`.", pattern=r"^https?://[\w.{}:-]+/")
    ] = "https://tile.openstreetmap.org/{z}/{x}/{y}.png"
    tile_attribution: Annotated[str, _about("The credit shown with those streets.")] = "© OpenStreetMap contributors"
    tiles_always: Annotated[bool, _about("`true` loads the streets without waiting for a person's click.")] = False
    contact: Annotated[
        str, _about("Where push services and Wikipedia can reach you.", pattern="^$|^(mailto:|https://)[!-~]+$")
    ] = ""
    push_hosts: Annotated[
        str, _about("Push services to trust beside the browsers' own, as `https://HOST`, parted by commas.")
    ] = ""
    webhook_networks: Annotated[
        str, _about("The internal addresses or networks, parted by commas, that webhooks may be sent to.")
    ] = ""
    web_search: Annotated[
        Literal["off", "searxng", "brave", "wikipedia"], _about("Where ordinary web results come from.")
    ] = "off"
    web_search_url: Annotated[
        str, _about("The address of your SearXNG, or of a Wikipedia other than the English.", pattern="^$|^https?://")
    ] = ""
    web_search_key: Annotated[str, _about("The API key for Brave Search.", pattern="^[!-~]*$")] = ""

    def __post_init__(self) -> None:
        if self.nats_url and not self.database_url:
            raise Invalid("Nodes on NATS must share PostgreSQL; set CLOSEUP_DATABASE_URL, or unset CLOSEUP_NATS_URL.")

    @classmethod
    def read(cls, environment: Mapping[str, str] = os.environ) -> "Settings":
        given = {name: value for name, value in environment.items() if value}
        try:
            return msgspec.convert(given, cls, strict=False, dec_hook=lambda _, text: Path(text).expanduser())
        except msgspec.ValidationError as error:
            raise Invalid(f"A setting is wrong ({str(error).replace('$.', '')}); see docs/settings.md.") from None
