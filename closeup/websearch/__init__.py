"""Ordinary web results, from the provider that the operator has chosen."""

from closeup.websearch.providers import WebResult
from closeup.websearch.service import WebSearch

__all__ = ["WebResult", "WebSearch"]
