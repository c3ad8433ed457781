"""What must hold on every screen."""

from closeup.settings import PACKAGE
from tests.support.machine import require

AXE = PACKAGE.parent / "web/node_modules/axe-core/axe.min.js"
SERIOUS = """async () => (await axe.run({ resultTypes: ["violations"], preload: false })).violations
    .filter(({ impact }) => impact === "serious" || impact === "critical")
    .flatMap(({ id, nodes }) => nodes.map(({ html, failureSummary }) => `${id}: ${html} ${failureSummary}`))"""


def audit(page):
    """axe finds nothing serious, and nothing sticks out at the side."""
    require(AXE.is_file(), "axe is not installed; run `npm ci` in web/.")
    if not page.evaluate("'axe' in window"):
        page.evaluate(AXE.read_text())
    violations = page.evaluate(SERIOUS)
    assert not violations, "\n".join(violations)
    width = page.evaluate("document.documentElement.scrollWidth")
    assert width <= page.viewport_size["width"], f"the page is {width} px wide"
