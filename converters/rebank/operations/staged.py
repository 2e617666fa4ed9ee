"""Checks that the commit in the making keeps the text of every decision."""

from __future__ import annotations

import os
from pathlib import Path

from rebank.errors import InputError
from rebank.operations.check import Verification, verify
from rebank.operations.load import Source
from rebank.store import git


def verify_staged(directory: str, encoding: str | None = None) -> Verification:
    """Look for the decisions of HEAD in git's index.

    The work tree will not do: it also holds files that were never added, such as those of a
    migration followed by `git commit -a`.
    """
    folder = Path(directory).resolve()
    top = next((above for above in (folder, *folder.parents) if (above / ".git").exists()), None)
    if top is None:
        raise InputError(f"{directory}: not in a git repository. Give a folder that is in one.")
    index = git.run(str(top), "write-tree")
    if index is None:
        raise InputError("Git cannot read what is staged. Resolve any merge, then try again.")
    inside = "/".join(folder.relative_to(top).parts)
    before, after = (_files(str(top), f"{tree}:{inside}") for tree in ("HEAD", index.decode()[:-1]))
    if not before and not after and not os.path.isdir(folder):
        raise InputError(f"{directory}: no such folder. Give the project's folder.")
    return verify(after, against=before, decisions_only=True, encoding=encoding)


def _files(top: str, tree: str) -> Source:
    """No files where there is no such tree, as before the first commit."""
    if git.run(top, "rev-parse", "--verify", "--quiet", tree) is None:
        return {}
    return git.Revision(top, tree)
