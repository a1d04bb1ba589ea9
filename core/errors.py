"""The one exception that Mobilens raises on purpose, and what to tell the user of any that is expected."""

import errno

NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


class MobilensError(ValueError):
    """The input or a setting cannot be used. The message names the cause, in plain text, for the user.

    Example:
        >>> CentreParams(trim=2)
        Traceback (most recent call last):
        mobilens.core.errors.MobilensError: Trimming t must be a number from 0.5 to 1, not 2.
    """


EXPECTED = (MobilensError, OSError, MemoryError)


def is_machine_fault(error: BaseException) -> bool:
    """Whether the disk, the memory or missing rights are to blame, and not what a file holds."""
    return isinstance(error, MemoryError | PermissionError) or (
        isinstance(error, OSError) and error.errno in (*NO_ROOM, errno.EIO, errno.EROFS, errno.EMFILE)
    )


def explained(error: BaseException) -> str:
    if isinstance(error, MemoryError):
        return "There is not enough memory for this."
    if isinstance(error, OSError) and error.errno in NO_ROOM:
        return "The disk is full. Make room where the results, projects or temporary files go, and try again."
    if isinstance(error, OSError) and error.filename:
        return f"{error.filename}: {error.strerror}."
    return str(error)
