"""The one safe save."""

import os
import shutil
import uuid
from contextlib import suppress
from pathlib import Path

from baserate.errors import InputError


def save_bytes(path: Path, content: bytes) -> None:
    """Write beside the target and then rename, so that a failure leaves the old file whole."""
    target = Path(os.path.realpath(path))
    partial = target.parent / f".baserate-{uuid.uuid4().hex[:12]}.tmp"
    try:
        # A rename would replace a read-only file, a device or a pipe without complaint.
        if target.exists() and not (target.is_file() and os.access(target, os.W_OK)):
            raise InputError(f"Could not save {path.name}: it is read-only or not a file.")
        with partial.open("xb") as file:
            if target.exists():
                shutil.copymode(target, partial)
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        partial.replace(target)
    except OSError as error:
        raise InputError(f"Could not save {path.name}: {error.strerror or error}.") from error
    finally:
        with suppress(OSError):
            partial.unlink()
