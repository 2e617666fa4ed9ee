"""Writers turn a Bank into files. They copy the text that was read, and never render it again.

Those of this table take a bank whose parts the passes have put at their v3 paths.
"""

from __future__ import annotations

from collections.abc import Callable

from rebank.model import Bank
from rebank.writers import cline, story, v3

WRITERS: dict[str, Callable[[Bank], dict[str, bytes]]] = {
    "v3": v3.write,
    "cline": cline.write,
    "story": story.write,
}
