"""What a format is. Code outside a format's module asks this record, and never its name."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from rebank.config import Config
from rebank.formats import archive_folder
from rebank.formats.location import Location
from rebank.formats.reading import read_by_role
from rebank.formats.resident import Resident
from rebank.model import Bank, Files, Snapshot


class Format(NamedTuple):
    """One layout of memory. Only the name and the title are needed."""

    name: str
    title: str
    # Its banks in a project. Without this, one is taken only where `--source` names it.
    find: Callable[[Files], Iterable[Location]] | None = None
    locate: Callable[[str, Files], Location | None] | None = None  # Its bank in a named folder.
    read: Callable[[Snapshot, Location], Bank] = read_by_role
    # Its files, from a bank whose documents stand at their v3 paths.
    write: Callable[[Bank], dict[str, bytes]] | None = None
    resident: Resident | None = None  # Set if its agent needs this layout, so that it stays.
    log: Callable[[str], str] | None = None  # From a bank's folder: the log for a new decision.
    active: Callable[[str], str] | None = None  # From a bank's folder: its file of current work.
    agent: str = ""  # The agent whose only sign in a project may be this bank.
    rule_file: str = ""  # The file that this format's agent loads, beside AGENTS.md,
    silenced_by: str = ""  # unless this folder exists.
    is_context_bank: bool = False  # It stands in `.ai/`, and is migrated in place.
    is_target: bool = False  # Migrations lead to it.
    is_log: bool = False  # It is one file of decisions.
    is_read_whole: bool = False  # Its agents are ordered to read every core file for each task.
    is_export: bool = False  # It holds a bank of another format, as that was read.

    @property
    def is_workspace(self) -> bool:
        return self.resident is not None and self.resident.is_workspace

    @property
    def is_index(self) -> bool:
        return self.resident is not None and self.resident.is_index

    @property
    def is_sectioned(self) -> bool:
        return self.resident is not None and self.resident.is_sectioned

    def archive(self, folder: str, config: Config) -> str:
        """The folder that takes what leaves the bank at `folder`."""
        if self.resident and self.is_workspace:
            return self.resident.archive(folder, config)
        return archive_folder.folder_of(folder)
