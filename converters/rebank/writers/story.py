"""A whole bank as one `.ai/story.md`."""

from __future__ import annotations

from rebank.formats import story, v3
from rebank.model import Bank
from rebank.text.encoding import join_blocks
from rebank.writers.log import write_log


def write(bank: Bank) -> dict[str, bytes]:
    """The decisions, then every other file between marks that let it be read back."""
    files = (story.pack(document.path, document.text) for document in bank.documents)
    return {
        v3.OLD_STORY: join_blocks(write_log(bank, v3.OLD_STORY, "# Story", {}), *files).encode()
    }
