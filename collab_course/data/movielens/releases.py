"""The MovieLens releases: where they live, their checksums and their terms."""

from dataclasses import dataclass

CREDIT = "MovieLens is by GroupLens: Harper and Konstan (2015), https://doi.org/10.1145/2827872"
TERMS = "Terms: for research, with credit; not for commerce without permission; {sharing}."
SHAREABLE = "share alike"
NOT_SHAREABLE = "do not redistribute"
SEE_README = "see its README"

LARGEST, LARGEST_ENDS = "ml-32m", 2023

BASE_URL = "https://files.grouplens.org/datasets/movielens"


@dataclass(frozen=True)
class Release:
    name: str
    ratings: int  # a whole copy has at least so many
    sha256: str
    sharing: str
    unpacks_to: str = ""

    @property
    def folder(self) -> str:
        """The folder inside the zip."""
        return self.unpacks_to or self.name

    @property
    def url(self) -> str:
        return f"{BASE_URL}/{self.name}.zip"


RELEASES = {
    release.name: release
    for release in [
        Release(
            "ml-100k",
            100_000,
            "50d2a982c66986937beb9ffb3aa76efe955bf3d5c6b761f4e3a7cd717c6a3229",
            NOT_SHAREABLE,
        ),
        Release(
            "ml-1m",
            1_000_209,
            "a6898adb50b9ca05aa231689da44c217cb524e7ebd39d264c56e2832f2c54e20",
            NOT_SHAREABLE,
        ),
        Release(
            "ml-latest-small",
            100_836,
            "696d65a3dfceac7c45750ad32df2c259311949efec81f0f144fdfb91ebc9e436",
            SHAREABLE,
        ),
        Release(
            "ml-10m",
            10_000_054,
            "813c411ccb6122564edfe752e7f80c4dcc5aa25fa94c93622f6877a7ba252862",
            SEE_README,
            unpacks_to="ml-10M100K",
        ),
        Release(
            "ml-20m",
            20_000_263,
            "96f243c338a8665f6bcc89c53edf6ee39162a846940de6b7c8c48aeada765ff3",
            SEE_README,
        ),
        Release(
            "ml-25m",
            25_000_095,
            "8b21cfb7eb1706b4ec0aac894368d90acf26ebdfb6aced3ebd4ad5bd1eb9c6aa",
            SEE_README,
        ),
        Release(
            "ml-32m",
            32_000_204,
            "e4a68655d7386b8f95f2f2424b2ff975dfdd15ffd59e0d864a14dca43e99d6ee",
            SEE_README,
        ),
    ]
}


def terms_of(name: str) -> str:
    sharing = SHAREABLE if name == "embedded" else RELEASES[name].sharing
    return f"{CREDIT}\n{TERMS.format(sharing=sharing)}"


class DataUnavailable(OSError):
    """A data set could not be had. The message says how to get it."""
