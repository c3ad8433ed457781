"""The operator's token."""

import secrets

from closeup.settings import Settings


def admin_token(settings: Settings) -> tuple[str, bool]:
    """The token, and whether it was made just now."""
    if settings.admin_token:
        return settings.admin_token, False
    file = settings.data / "admin-token"
    file.touch(mode=0o600)
    if kept := file.read_text().strip():
        return kept, False
    token = secrets.token_urlsafe(24)
    file.write_text(f"{token}\n")
    return token, True
