"""Writing a file without risking what was there."""

import os
import pathlib
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from ._arguments import Path
from ._native import Error

if TYPE_CHECKING:
    from ._native import Views


@contextmanager
def replacing(path: Path) -> Iterator[pathlib.Path]:
    """A draft, which takes the file's place once it is whole. A link to the file stays a link."""
    file = pathlib.Path(path).resolve()
    if file.exists() and not file.is_file():
        raise Error(f"cannot write `{path}`: it is not a regular file")
    if file.exists() and not file.stat().st_mode & 0o222:
        raise Error(f"cannot write `{path}`: it is read-only")
    draft = file.with_name(f".tiltyard-{secrets.token_hex(6)}")
    try:
        draft.touch(exist_ok=False)
    except OSError as error:
        raise Error(f"cannot write `{path}`: {error.strerror}") from error
    try:
        yield draft
        if file.exists():
            shutil.copymode(file, draft)
        os.replace(draft, file)
    finally:
        draft.unlink(missing_ok=True)


def write_page(path: Path, views: "Views") -> None:
    if pathlib.Path(path).suffix.lower() not in (".html", ".htm"):
        raise Error(f"cannot write `{path}`: give the page a name that ends in `.html`")
    with replacing(path) as draft:
        draft.write_text(views["html"] or "", "utf-8", newline="")
