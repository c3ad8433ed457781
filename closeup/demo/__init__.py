"""`closeup serve --demo`: well-known places of Singapore, with simulated phones and bots to answer about them."""

from closeup.demo.running import EXAMPLE_QUERY, demo_settings, prepare, run

__all__ = ["EXAMPLE_QUERY", "demo_settings", "prepare", "run"]
