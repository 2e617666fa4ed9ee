"""Read, convert and compact the Markdown memory of AI agents.

These names are the public API, and nothing else is. Each is imported when it is first used, so
that the command, which hooks call often, starts quickly.
"""

TYPE_CHECKING = False  # Type checkers know the name, and nothing is imported before `main` runs.
if TYPE_CHECKING:
    from rebank.checks.findings import Finding
    from rebank.edits import with_document
    from rebank.errors import (
        AskError,
        ConflictError,
        ConservationError,
        InputError,
        NoBankError,
        RebankError,
        WriteError,
    )
    from rebank.model import (
        AgentLoad,
        Bank,
        Block,
        BlockKind,
        DateSource,
        Decision,
        Document,
        Item,
        Note,
        Place,
        Plan,
        Review,
        Role,
        Section,
        Tier,
    )
    from rebank.operations.add import add_decision
    from rebank.operations.apply import apply, undo
    from rebank.operations.batch.results import BatchResult
    from rebank.operations.batch.run import run_batch
    from rebank.operations.check import Verification, verify
    from rebank.operations.compact import plan_compaction
    from rebank.operations.convert import plan_conversion
    from rebank.operations.diagnose import Diagnosis, diagnose
    from rebank.operations.entries import ListedEntry, list_entries, plan_forget, plan_merge
    from rebank.operations.init import plan_init
    from rebank.operations.migrate import plan_migration
    from rebank.operations.move import plan_move
    from rebank.operations.read import detect, read
    from rebank.operations.remember import OverCapError, UnclearTopicError, remember
    from rebank.operations.rescue import plan_rescue, snapshot
    from rebank.operations.restore import ArchivedEntry, list_archived, plan_restore, restore
    from rebank.operations.search import Match, list_decisions, search
    from rebank.operations.tidy import Approval, Survey, approve, plan_tidy, propose_tidy, tidy
    from rebank.operations.tiers import plan_lesson, plan_log
    from rebank.operations.write import plan_write, render, write
    from rebank.passes.tidy import Proposal
    from rebank.store.find_projects import find_projects
    from rebank.text.blocks import with_block_text
    from rebank.text.outline import make_document, with_text
    from rebank.text.tree import edit_blocks

__version__ = "0.2.0"

__all__ = [
    "AgentLoad",
    "Approval",
    "ArchivedEntry",
    "AskError",
    "Bank",
    "BatchResult",
    "Block",
    "BlockKind",
    "ConflictError",
    "ConservationError",
    "DateSource",
    "Decision",
    "Diagnosis",
    "Document",
    "Finding",
    "InputError",
    "Item",
    "ListedEntry",
    "Match",
    "NoBankError",
    "Note",
    "OverCapError",
    "Place",
    "Plan",
    "Proposal",
    "RebankError",
    "Review",
    "Role",
    "Section",
    "Survey",
    "Tier",
    "UnclearTopicError",
    "Verification",
    "WriteError",
    "add_decision",
    "apply",
    "approve",
    "detect",
    "diagnose",
    "edit_blocks",
    "find_projects",
    "list_archived",
    "list_decisions",
    "list_entries",
    "make_document",
    "plan_compaction",
    "plan_conversion",
    "plan_forget",
    "plan_init",
    "plan_lesson",
    "plan_log",
    "plan_merge",
    "plan_migration",
    "plan_move",
    "plan_rescue",
    "plan_restore",
    "plan_tidy",
    "plan_write",
    "propose_tidy",
    "read",
    "remember",
    "render",
    "restore",
    "run_batch",
    "search",
    "snapshot",
    "tidy",
    "undo",
    "verify",
    "with_block_text",
    "with_document",
    "with_text",
    "write",
]

_MODULES = {
    "checks.findings": "Finding",
    "edits": "with_document",
    "errors": (
        "AskError ConflictError ConservationError InputError NoBankError RebankError WriteError"
    ),
    "model": (
        "AgentLoad Bank Block BlockKind DateSource Decision Document Item "
        "Note Place Plan Review Role Section Tier"
    ),
    "operations.add": "add_decision",
    "operations.apply": "apply undo",
    "operations.batch.results": "BatchResult",
    "operations.batch.run": "run_batch",
    "operations.check": "Verification verify",
    "operations.compact": "plan_compaction",
    "operations.convert": "plan_conversion",
    "operations.diagnose": "Diagnosis diagnose",
    "operations.entries": "ListedEntry list_entries plan_forget plan_merge",
    "operations.init": "plan_init",
    "operations.migrate": "plan_migration",
    "operations.move": "plan_move",
    "operations.read": "detect read",
    "operations.remember": "OverCapError UnclearTopicError remember",
    "operations.rescue": "plan_rescue snapshot",
    "operations.restore": "ArchivedEntry list_archived plan_restore restore",
    "operations.search": "Match list_decisions search",
    "operations.tidy": "Approval Survey approve plan_tidy propose_tidy tidy",
    "operations.tiers": "plan_lesson plan_log",
    "operations.write": "plan_write render write",
    "passes.tidy": "Proposal",
    "store.find_projects": "find_projects",
    "text.blocks": "with_block_text",
    "text.outline": "make_document with_text",
    "text.tree": "edit_blocks",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        from importlib import import_module

        for module, names in _MODULES.items():
            if name in names.split():
                return getattr(import_module(f"rebank.{module}"), name)
        raise AttributeError(f"module 'rebank' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]
