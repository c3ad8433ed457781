import pytest

from closeup.api.pages import BUILT_PAGES
from tests.browser.chromium import CHROMIUM, DESKTOP, PATIENCE_MS, running_chromium
from tests.browser.town import TownServer
from tests.support.machine import require

# What Chromium logs for a refused request or a lost connection, both of which tests bring about.
NETWORK_NOISE = ("Failed to load resource", "WebSocket connection to")


@pytest.fixture(scope="session", autouse=True)
def _tools():
    require(CHROMIUM, "Chromium is not on PATH; install it to run the browser tests.")
    require(BUILT_PAGES.is_dir(), "The pages are not built; run `make setup`.")


@pytest.fixture(scope="module")
def browser():
    """Not for the session: Playwright holds the thread's event loop, which async tests elsewhere need."""
    with running_chromium() as browser:
        yield browser


@pytest.fixture(scope="session")
def town(tmp_path_factory):
    with TownServer(tmp_path_factory.mktemp("town")) as town:
        yield town


@pytest.fixture
def place(town):
    return town.place(next(town.unused))


@pytest.fixture
def person(browser, town):
    """Opens a new person's browser. A script error, a breach of the CSP or a call to another host fails the test."""
    contexts, faults = [], []

    def person(kind=DESKTOP, *, server=town, may_call=(), **options):
        context = browser.new_context(base_url=server.url, reduced_motion="reduce", **kind, **options)
        contexts.append(context)
        context.set_default_timeout(PATIENCE_MS)
        allowed = (f"{server.url}/", "data:", "blob:", *may_call)
        context.on("request", lambda request: request.url.startswith(allowed) or faults.append(request.url))
        context.on("weberror", lambda error: faults.append(error.error.stack))
        context.on(
            "console",
            lambda line: line.type != "error" or line.text.startswith(NETWORK_NOISE) or faults.append(line.text),
        )
        return context.new_page()

    yield person
    for context in contexts:
        context.close()
    assert faults == []
