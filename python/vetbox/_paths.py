"""Python's paths as the bytes that the library takes."""

import errno
import os
import stat

StrPath = str | os.PathLike[str]


def file_path(path: StrPath) -> bytes:
    """Encodes a path. `-` becomes `./-`, since the library would take it for standard input."""
    encoded = os.fsencode(path)
    return b"./-" if encoded == b"-" else encoded


def absolute_path(path: StrPath) -> bytes:
    return os.fsencode(os.path.join(os.getcwd(), path))


def require_present(path: StrPath) -> None:
    """Raises the usual OSError if there is no file. It opens none: a pipe can be read only once."""
    if stat.S_ISDIR(os.stat(path).st_mode):
        raise IsADirectoryError(errno.EISDIR, os.strerror(errno.EISDIR), path)
