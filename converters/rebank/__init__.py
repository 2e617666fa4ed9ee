"""Read, convert and compact the Markdown memory of AI agents.

These names are the public API, and nothing else is. Each is imported when it is first used, so
that the command, which hooks call often, starts quickly.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rebank.checks.findings import Finding
    from rebank.errors import (
        ConflictError,
        ConservationError,
        InputError,
        NoBankError,
        RebankError,
        WriteError,
    )
    from rebank.model import Bank, DateSource, Decision, Document, Note, Plan, Role, Section, Tier
    from rebank.operations.add import add_decision
    from rebank.operations.apply import apply, undo
    from rebank.operations.batch.results import BatchResult
    from rebank.operations.batch.run import run_batch
    from rebank.operations.check import Verification, verify
    from rebank.operations.compact import plan_compaction
    from rebank.operations.convert import plan_conversion, render, write
    from rebank.operations.diagnose import Diagnosis, diagnose
    from rebank.operations.init import plan_init
    from rebank.operations.migrate import plan_migration
    from rebank.operations.read import detect, read
    from rebank.operations.remember import OverCapError, UnclearTopicError, remember
    from rebank.operations.search import Match, list_decisions, search
    from rebank.store.find_projects import find_projects
    from rebank.text.outline import make_document, with_text

__version__ = "0.1.0"

__all__ = [
    "Bank",
    "BatchResult",
    "ConflictError",
    "ConservationError",
    "DateSource",
    "Decision",
    "Diagnosis",
    "Document",
    "Finding",
    "InputError",
    "Match",
    "NoBankError",
    "Note",
    "OverCapError",
    "Plan",
    "RebankError",
    "Role",
    "Section",
    "Tier",
    "UnclearTopicError",
    "Verification",
    "WriteError",
    "add_decision",
    "apply",
    "detect",
    "diagnose",
    "find_projects",
    "list_decisions",
    "make_document",
    "plan_compaction",
    "plan_conversion",
    "plan_init",
    "plan_migration",
    "read",
    "remember",
    "render",
    "run_batch",
    "search",
    "undo",
    "verify",
    "with_text",
    "write",
]

_MODULES = {
    "checks.findings": "Finding",
    "errors": "ConflictError ConservationError InputError NoBankError RebankError WriteError",
    "model": "Bank DateSource Decision Document Note Plan Role Section Tier",
    "operations.add": "add_decision",
    "operations.apply": "apply undo",
    "operations.batch.results": "BatchResult",
    "operations.batch.run": "run_batch",
    "operations.check": "Verification verify",
    "operations.compact": "plan_compaction",
    "operations.convert": "plan_conversion render write",
    "operations.diagnose": "Diagnosis diagnose",
    "operations.init": "plan_init",
    "operations.migrate": "plan_migration",
    "operations.read": "detect read",
    "operations.remember": "OverCapError UnclearTopicError remember",
    "operations.search": "Match list_decisions search",
    "store.find_projects": "find_projects",
    "text.outline": "make_document with_text",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        for module, names in _MODULES.items():
            if name in names.split():
                return getattr(import_module(f"rebank.{module}"), name)
        raise AttributeError(f"module 'rebank' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]
