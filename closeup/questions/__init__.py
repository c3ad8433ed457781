"""Asking, merging, routing, answering and closing."""
