"""Alembic's entry point. It runs inside the caller's transaction, so a migration that fails changes nothing."""

from alembic import context

context.configure(connection=context.config.attributes["connection"])
context.run_migrations()
