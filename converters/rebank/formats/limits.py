"""The cap of a file in any format, with the project's changes to it."""

from __future__ import annotations

import posixpath

from rebank.config import Config
from rebank.formats import indexed, openclaw, sectioned, v3
from rebank.model import Role
from rebank.text.caps import Cap


def cap_of(bank_format: str, path: str, role: Role, config: Config) -> Cap | None:
    """None if the format sets no cap. A Cline-family file has that of the v3 file it becomes."""
    if bank_format == openclaw.FORMAT:
        names = {Role.MEMORY: "memory", Role.INSTRUCTIONS: "startup_file", Role.LOG: "log"}
        caps, name = openclaw.CAPS, names.get(role)
    elif bank_format == indexed.FORMAT:
        caps, name = indexed.CAPS, "memory" if role is Role.MEMORY else None
    elif bank_format in sectioned.FORMATS:
        caps = sectioned.CAPS[config.preset or bank_format]
        name = sectioned.FILES.get(posixpath.basename(path)) if role is Role.MEMORY else None
    else:
        return v3.cap(role, config) if role in v3.CAPS else None
    return config.cap(name, caps[name]) if name in caps else None


def system_unit(bank_format: str, config: Config) -> str:
    """The unit that a format counts in."""
    cap = cap_of(bank_format, indexed.INDEX, Role.MEMORY, config)
    return cap.unit if cap else "utf16"
