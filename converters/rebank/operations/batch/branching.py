"""`--branch`: a project's change and its commit, both or neither."""

from __future__ import annotations

from contextlib import suppress

from rebank.errors import RebankError, WriteError
from rebank.formats import cline, discovery, v3
from rebank.model import Plan
from rebank.operations.apply import apply, undo
from rebank.store import git
from rebank.store.branch import Branch
from rebank.store.project import Folder

_SUBJECTS = {"migrate": "Migrate the memory bank to v3", "compact": "Compact the memory bank"}


class Skip(Exception):
    """A project is left alone on purpose. The arguments are the cause and the message."""


def open_branch(root: str, name: str) -> Branch:
    """The branch, in the repository around a project."""
    if not git.in_repository(root):
        raise Skip("no-repository", "It is not in a git repository. Run it without --branch.")
    return Branch(root, name)


def check(branch: Branch, plan: Plan, files: Folder) -> None:
    """Skip a project where the commit would take, or leave out, someone's uncommitted work."""
    if branch.is_mid_operation():
        raise Skip("uncommitted", "A merge or a rebase is under way. Finish it first.")
    taken = [b for b in discovery.find_banks(files) if not plan.before.keys().isdisjoint(b.files)]
    paths = {*_contents(plan, files), *(path for bank in taken for path in bank.files)}
    folders = (v3.FOLDER + "/", *(b.folder + "/" for b in taken if cline.is_dedicated(b.folder)))
    edited = sorted(p for p in branch.uncommitted() if p in paths or p.startswith(folders))
    if edited:
        names = ", ".join(edited[:3]) + (f" and {len(edited) - 3} more" if len(edited) > 3 else "")
        raise Skip("uncommitted", f"{names}: uncommitted edits. Commit or stash them first.")
    branch.check()


def apply_and_commit(branch: Branch, plan: Plan, files: Folder, allow_ignored: bool) -> str | None:
    """Write a plan and commit it. If git refuses, the files are put back."""
    body = (
        f"Tokens loaded before each task: {plan.tokens_before:,} before, "
        f"{plan.tokens_after:,} after.\nLines checked: {plan.lines_checked:,}, none lost."
    )
    branch.expect(_contents(plan, files), _SUBJECTS[plan.command], body)
    try:
        apply(plan, allow_ignored=allow_ignored)
    except RebankError:
        with suppress(OSError):
            branch.forget()
        raise
    try:
        return branch.finish()
    except RebankError as error:
        undo(plan.root)
        branch.forget()
        raise WriteError(f"{error} The files were put back.") from error


def _contents(plan: Plan, files: Folder) -> dict[str, bytes | None]:
    """What each path that the plan touches will hold. A write goes through a symlink."""
    written = {files.real(path): data for path, data in plan.writes.items()}
    return {**dict.fromkeys(map(files.entry, plan.deletes)), **written}
