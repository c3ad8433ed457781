"""Reaching people who are not looking: Web Push and webhooks, from an outbox."""

from closeup.delivery.courier import Courier

__all__ = ["Courier"]
