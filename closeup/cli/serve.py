"""`closeup serve`."""

import click


@click.command()
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option("--port", default=8000, show_default=True, type=click.IntRange(0, 65535), help="The port to listen on.")
def serve(host: str, port: int) -> None:
    """Run the server: the API, the stream and the pages."""
    import logging
    from contextlib import suppress

    import uvloop

    logging.basicConfig(level=logging.WARNING, format="%(asctime)s %(levelname)s %(name)s: %(message)s")
    with suppress(KeyboardInterrupt):
        uvloop.run(_serve(host, port))


async def _serve(host: str, port: int) -> None:
    import uvicorn

    from closeup.api.app import create_app
    from closeup.api.server import configure, listen
    from closeup.services import run_services
    from closeup.settings import Settings

    settings = Settings.read()
    with listen(host, port) as socket:
        async with run_services(settings) as services:
            click.echo(f"CloseUp is at http://{host}:{socket.getsockname()[1]}")
            await uvicorn.Server(configure(create_app(services), settings)).serve([socket])
