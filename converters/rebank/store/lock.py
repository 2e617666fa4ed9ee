"""One writer at a time in a project. The system releases the lock of a process that dies."""

from __future__ import annotations

import os
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar

from rebank.errors import ConflictError, WriteError
from rebank.store.journal import private_folder

WAIT_SECONDS = 60.0
_held: ContextVar[frozenset[str]] = ContextVar("held", default=frozenset())


@contextmanager
def locked(root: str) -> Iterator[None]:
    """Hold the project's lock. The thread that holds it may take it again."""
    if root in _held.get():
        yield
        return
    with ExitStack() as stack:
        if not _lock_folder(root, stack):
            _lock_file(root, stack)
        stack.callback(_held.reset, _held.set(_held.get() | {root}))
        yield


def _lock_folder(root: str, stack: ExitStack) -> bool:
    """Lock the folder itself, so that a run that is refused leaves nothing behind."""
    if sys.platform == "win32":
        return False
    import fcntl

    deadline = time.monotonic() + WAIT_SECONDS
    try:
        descriptor = os.open(root, os.O_RDONLY)
    except OSError:
        return False
    stack.callback(os.close, descriptor)
    while True:
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            if time.monotonic() > deadline:
                raise _busy(root) from None
            time.sleep(0.01)
        except OSError:
            return False  # NFS locks only what is open for writing.
        else:
            return True


def _lock_file(root: str, stack: ExitStack) -> None:
    from filelock import FileLock, Timeout

    try:
        path = os.path.join(private_folder(root), "lock")
        stack.enter_context(FileLock(path, timeout=WAIT_SECONDS))
    except Timeout:
        raise _busy(root) from None
    except OSError as error:
        raise WriteError(f".rebank/lock: {error.strerror}. Nothing was changed.") from None


def _busy(root: str) -> ConflictError:
    return ConflictError(f"{root}: another rebank is at work here. Try again when it has finished.")
