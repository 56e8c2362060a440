"""Write files so that a failure leaves the old one as it was."""

import codecs
import errno
import os
import shutil
import stat
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from typing import IO

from amrtool.corpus.files import FileName


def is_stream(path: FileName) -> bool:
    """Whether a path is a device, a named pipe or an open descriptor, which cannot be replaced."""
    step = os.path.abspath(path)
    for _ in range(40):  # /dev/stdout leads through /proc/PID/fd to whatever the shell opened
        folder = os.path.realpath(os.path.dirname(step))
        if folder.startswith(("/proc/", "/dev/")) and folder.endswith("/fd"):
            return True
        if not os.path.islink(step):
            break
        step = os.path.join(folder, os.readlink(step))
    return os.path.exists(path) and not os.path.isfile(path)


@contextmanager
def atomic_bytes(path: FileName) -> Iterator[IO[bytes]]:
    """Write beside `path`, and take its place, mode and owner only if all goes well."""
    if is_stream(path):
        with open(path, "ab") as stream:
            yield stream
        return
    target = os.path.realpath(path)
    old = os.stat(target) if os.path.exists(target) else None
    if old and not (old.st_mode & 0o222 and os.access(target, os.W_OK)):
        raise PermissionError(errno.EACCES, "this file is read-only", os.fspath(path))
    folder, name = os.path.split(target)
    draft = os.path.join(folder, f".{name[:100]}.{os.urandom(4).hex()}.tmp")
    try:
        with open(draft, "xb") as stream:
            can_replace = old is None or _resemble(draft, old)
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        if can_replace:
            os.replace(draft, target)
        else:
            shutil.copyfile(draft, target)
    except OSError as error:
        if error.filename == draft:
            error.filename = os.fspath(path)
        raise
    finally:
        with suppress(OSError):
            os.unlink(draft)


def _resemble(draft: str, old: os.stat_result) -> bool:
    """Give a draft a file's mode and owner, and return whether that could be done."""
    os.chmod(draft, stat.S_IMODE(old.st_mode))
    new = os.stat(draft)
    if (new.st_uid, new.st_gid) != (old.st_uid, old.st_gid):
        try:
            os.chown(draft, old.st_uid, old.st_gid)
        except PermissionError:
            return False
    return True


@contextmanager
def atomic_text(path: FileName) -> Iterator[IO[str]]:
    """Write UTF-8 text atomically, compressed if the name ends in `.gz`."""
    import gzip

    with atomic_bytes(path) as raw:
        zipped = os.fspath(path).endswith(".gz")
        with gzip.GzipFile("", "wb", 6, raw, mtime=0) if zipped else nullcontext(raw) as stream:
            yield codecs.getwriter("utf-8")(stream, "backslashreplace")  # type: ignore[misc]
