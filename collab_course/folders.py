"""Where the course's files are: in a checkout, in the launcher's copy, or only in the package."""

import os
from pathlib import Path

PACKAGE = Path(__file__).resolve().parent
FIRST_LESSON = Path("notebooks", "00_start_here.ipynb")


def shipped_folder() -> Path:
    """The originals: inside the package in a wheel, and beside it in a checkout."""
    return PACKAGE / "course" if (PACKAGE / "course").is_dir() else PACKAGE.parent


def learners_copy() -> Path | None:
    """The copy of the course that is being worked in, or `None` on a hosted notebook."""
    here = Path.cwd()
    candidates = [here, *here.parents, PACKAGE.parent]
    return next((folder for folder in candidates if (folder / FIRST_LESSON).is_file()), None)


def spreadsheets() -> Path:
    """The folder of workbooks that come with the course."""
    return (learners_copy() or shipped_folder()) / "spreadsheets"


def my_work() -> Path:
    """The folder for what a learner makes. Git ignores it, and it may not exist yet."""
    return Path(os.environ.get("COURSE_WORK_DIR") or (learners_copy() or Path.cwd()) / "my_work")
