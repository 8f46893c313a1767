"""Copy the course into a folder and open JupyterLab there. No existing file is ever replaced."""

import argparse
import contextlib
import os
import shutil
import sys
import tempfile
from pathlib import Path

from collab_course.folders import FIRST_LESSON, shipped_folder

CONTENTS = ("README.md", "notebooks/**/*.ipynb", "spreadsheets/*.xlsx", "docs/**/*.*")


def copy_course(folder: Path) -> list[Path]:
    """Copy the files that `folder` lacks, and return them."""
    shipped, copied = shipped_folder(), []
    for original in (path for pattern in CONTENTS for path in sorted(shipped.glob(pattern))):
        copy = folder / original.relative_to(shipped)
        if ".ipynb_checkpoints" in original.parts or os.path.lexists(copy):
            continue
        copy.parent.mkdir(parents=True, exist_ok=True)
        # A copy that was cut short must not pass for the learner's file on the next run.
        with tempfile.TemporaryDirectory(dir=copy.parent) as scratch:
            Path(shutil.copyfile(original, Path(scratch, copy.name))).rename(copy)
        copied.append(copy)
    return copied


def takes_value(word: str) -> bool:
    name = word.removeprefix("--")
    if name in (word, "copy-only", "help") or "=" in name:
        return False
    from jupyterlab.labapp import LabApp  # slow to import, and a plain copy does not need it

    return name in LabApp.aliases or "." in name


def with_values_joined(words: list[str]) -> list[str]:
    """JupyterLab's `--port 8899` as `--port=8899`, or the 8899 would pass for the folder."""
    rest = iter(words)
    return [f"{word}={next(rest, '')}" if takes_value(word) else word for word in rest]


def main() -> None:
    parser = argparse.ArgumentParser(
        prog="collab-course",
        description=__doc__,
        epilog="Other options, such as --port 8899, go to JupyterLab.",
        allow_abbrev=False,
    )
    parser.add_argument("folder", nargs="?", type=Path, default=Path("collab-course"))
    parser.add_argument("--copy-only", action="store_true", help="do not open JupyterLab")
    options, lab_options = parser.parse_known_args(with_values_joined(sys.argv[1:]))
    folder = options.folder.expanduser().resolve()
    try:
        copied = copy_course(folder)
    except OSError as error:
        sys.exit(f"Cannot copy the course into {folder}: {error}")
    print(f"The course is in {folder}: {len(copied)} files added, and none replaced.")
    if not options.copy_only:
        from jupyterlab.labapp import LabApp

        with contextlib.chdir(folder):
            first_page = f"--LabApp.default_url=/lab/tree/{FIRST_LESSON.as_posix()}"
            LabApp.launch_instance([first_page, *lab_options])


if __name__ == "__main__":
    main()
