"""`closeup serve`."""

from typing import TYPE_CHECKING

import click

from closeup.domain import Invalid

if TYPE_CHECKING:
    from closeup.services import Services


@click.command()
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option("--port", default=8000, show_default=True, type=click.IntRange(0, 65535), help="The port to listen on.")
@click.option("--demo", is_flag=True, help="Try it on Singapore's places with simulated phones, apart from real data.")
@click.option("--phone", is_flag=True, help="Also serve HTTPS on the local network, and print a QR code for a phone.")
@click.option("--phone-host", metavar="IP", help="As --phone, on this address of the machine.")
def serve(host: str, port: int, demo: bool, phone: bool, phone_host: str | None) -> None:
    """Run the server: the API, the stream and the pages."""
    import signal
    from contextlib import suppress

    import uvloop

    from closeup.logs import start_logging

    if phone and not phone_host:
        from closeup.api.phone import interfaces, lan_address

        phone_host = lan_address(interfaces())
    if phone_host and host in ("0.0.0.0", phone_host):
        raise Invalid(f"--phone serves HTTPS on the port that --host {host} would take; leave --host out.")
    start_logging()
    # uvicorn drains on a signal and then raises it again; as an exception it lets the services close too.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt):
        uvloop.run(_serve(host, port, demo, phone_host))


async def _serve(host: str, port: int, is_demo: bool, phone_host: str | None) -> None:
    from contextlib import AsyncExitStack

    from msgspec.structs import replace

    from closeup import demo
    from closeup.api import server
    from closeup.api.app import create_app
    from closeup.services import run_services, running
    from closeup.settings import Settings

    settings = demo.demo_settings(Settings.read()) if is_demo else Settings.read()
    async with AsyncExitStack() as stack:
        socket = stack.enter_context(server.listen(host, port))
        url = server.local_url(socket)
        address, phone = settings.public_url.rstrip("/") or url, None
        if phone_host:
            from closeup.api.phone import Phone

            phone = Phone(stack.enter_context(server.listen(phone_host, socket.getsockname()[1])), settings.data)
            settings = replace(settings, public_url=settings.public_url or phone.url)
        if is_demo:
            await demo.prepare(settings)
        services = await stack.enter_async_context(run_services(settings))
        app = create_app(services, demo=is_demo)
        _greet(services, address)
        if is_demo:
            click.echo(f"Try: {click.style(demo.EXAMPLE_QUERY, bold=True)}  (the answers are simulated)")
            await stack.enter_async_context(running([(lambda: demo.run(services, url), 1)]))
        if phone:
            await stack.enter_async_context(phone.serving(app, settings))
            click.echo(phone.instructions())
        await server.serve(app, settings, socket)


def _greet(services: "Services", address: str) -> None:
    click.echo(f"CloseUp is at {click.style(address, bold=True)}")
    if services.admin_token_is_new:
        click.echo(f"Its console is at {address}/console#token={services.admin_token}")
    else:
        # The token itself would be in the log of every start.
        kept = "CLOSEUP_ADMIN_TOKEN" if services.settings.admin_token else services.settings.data / "admin-token"
        click.echo(f"Its console is at {address}/console and takes the token in {kept}")
    if not services.places.count:
        click.echo("It has no places yet: add some with `closeup places import FILE` or `closeup places fetch AREA`.")
