"""One writer at a time in a project. The system releases the lock of a process that dies."""

from __future__ import annotations

import errno
import os
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from contextvars import ContextVar

from rebank.errors import ConflictError, WriteError
from rebank.store.journal import private_folder
from rebank.store.project import PRIVATE

WAIT_SECONDS = 60.0
_NO_LOCKS = (errno.ENOLCK, errno.ENOSYS, errno.ENOTSUP)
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
    from filelock import FileLock, SoftFileLock, Timeout

    try:
        if sys.platform == "win32":  # Not in `.rebank/`, which a refused run must not leave behind.
            stack.callback(remove_if_unused, path := os.path.join(root, f"{PRIVATE}.lock"))
        else:
            path = os.path.join(private_folder(root), "lock")
        try:
            stack.enter_context(FileLock(path, timeout=WAIT_SECONDS))
        except (NotImplementedError, OSError) as error:
            if isinstance(error, OSError) and error.errno not in _NO_LOCKS:
                raise
            stack.enter_context(SoftFileLock(path + ".held", timeout=WAIT_SECONDS))
    except Timeout as error:
        is_soft = error.lock_file.endswith(".held")
        raise _busy(root, f" If none is, delete {error.lock_file}." if is_soft else "") from None
    except OSError as error:
        raise WriteError(
            f"{root}: cannot be locked: {error.strerror}. Nothing was changed."
        ) from None


def remove_if_unused(path: str) -> None:
    """For Windows, which refuses to remove a file that another process has open."""
    with suppress(OSError):
        os.unlink(path)


def _busy(root: str, more: str = "") -> ConflictError:
    message = f"{root}: another rebank is at work here. Try again when it has finished."
    return ConflictError(message + more)
