"""Every error that rebank raises on purpose."""


class RebankError(Exception):
    """Something was not done. The message says what, and why."""


class NoBankError(RebankError):
    """The place holds no memory that rebank knows."""


class InputError(RebankError):
    """A file, an option or the configuration cannot be used as it is."""


class ConservationError(RebankError):
    """The result would lack lines of the source, so nothing was written."""


class ConflictError(RebankError):
    """Another writer is at work, or a file changed after it was read."""


class AskError(RebankError):
    """The command that was asked failed, or gave no answer that can be used."""


class WriteError(RebankError):
    """A write failed, or was refused because of where it would land."""
