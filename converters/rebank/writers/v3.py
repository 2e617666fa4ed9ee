"""The Context Bank v3 layout, from a bank whose parts the passes have placed."""

from __future__ import annotations

from rebank.formats import v3
from rebank.model import Bank
from rebank.writers import in_place


def write(bank: Bank) -> dict[str, bytes]:
    """The bank's files. Git keeps no empty folder, and without `story/` a bank is not v3."""
    files = in_place.write(bank)
    if not any(path.startswith(v3.STORY) for path in files):
        files[v3.STORY_KEEPER] = b""
    return files
