"""Readers of place files. A file is known by its content, whatever it is called."""
