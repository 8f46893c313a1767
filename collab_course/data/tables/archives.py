"""The bytes of a table's file, out of any gzip or zip. Nothing is unpacked to disk."""

import gzip
import io
import zipfile
import zlib
from pathlib import Path, PurePosixPath

from collab_course.data.tables.limits import require_size
from collab_course.data.tables.questions import TableError
from collab_course.files import explaining_locks

GZIP, ZIP = b"\x1f\x8b", b"PK\x03\x04"
# Workbooks are zips too, and each format has one of these parts.
WORKBOOK_PARTS = {"xl/workbook.xml", "xl/workbook.bin", "META-INF/manifest.xml"}
USUAL_MEMBERS = ("ratings.csv", "ratings.dat", "u.data")
# Letterboxd keeps files of the same names in these folders, for entries that no longer count.
DISCARDED = ("deleted", "orphaned")
DAMAGE = (OSError, EOFError, RuntimeError, zipfile.BadZipFile, zlib.error, UnicodeError)


def unpack(path: Path, member: str | None) -> bytes:
    require_size(path.stat().st_size, "The file")
    with explaining_locks(path):
        content = path.read_bytes()
    try:
        if content.startswith(GZIP):
            with gzip.open(io.BytesIO(content)) as file:
                unpacked = io.BytesIO()
                while unpacked.write(file.read(2**24)):
                    require_size(unpacked.tell(), "Its unpacked size so far")
            content = unpacked.getvalue()
        if content.startswith(ZIP) and not is_workbook(content):
            with zipfile.ZipFile(io.BytesIO(content)) as archive:
                chosen = archive.getinfo(choose(archive, member))
                require_size(chosen.file_size, "Its unpacked size")
                content = archive.read(chosen)
            if content.startswith(ZIP) and not is_workbook(content):
                raise TableError("It is a zip inside a zip. Unpack the outer one first.")
    except DAMAGE as error:
        raise TableError(f"It is damaged, cut short or locked ({error}).") from error
    return content


def is_workbook(content: bytes) -> bool:
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        if WORKBOOK_PARTS.isdisjoint(archive.namelist()):
            return False
        require_size(sum(part.file_size for part in archive.infolist()), "Its unpacked size")
    return True


def choose(archive: zipfile.ZipFile, member: str | None) -> str:
    """`member`, or else the only file, or else the topmost with a usual name."""
    paths = {name: PurePosixPath(name) for name in archive.namelist() if not name.endswith("/")}
    files = [name for name, path in paths.items() if not path.name.startswith(".")]
    live = [name for name in files if paths[name].parent.name not in DISCARDED]
    named = [n for n in live if paths[n].name in ([member] if member else USUAL_MEMBERS)]
    topmost = [name for name in named if name.count("/") == min(n.count("/") for n in named)]
    for found in [name for name in files if member in (None, name)], topmost:
        if len(found) == 1 and (member or found[0] in live):
            return found[0]
    cures = ({"member": name} for name in (topmost or live)[:10])
    raise TableError(f"The zip holds {', '.join(files[:20]) or 'nothing'}. Which is it?", *cures)
