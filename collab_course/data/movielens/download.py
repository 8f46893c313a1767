"""Finding a MovieLens release on disk, or downloading it."""

import os
from pathlib import Path

import pooch

from collab_course.data.movielens.releases import DataUnavailable, Release
from collab_course.progress import progress

TIMEOUT_SECONDS = 10


def cache_folder() -> Path:
    return pooch.os_cache("collab-course")


def search_folders() -> list[Path]:
    chosen = os.environ.get("MOVIELENS_DIR")
    return [*([Path(chosen).expanduser()] if chosen else []), cache_folder()]


def locate(release: Release) -> Path:
    """The release's folder or zip, downloaded only if neither is on disk."""
    for folder in search_folders():
        for name in (release.name, release.folder, f"{release.name}.zip"):
            found = folder / name
            if found.is_file() or (found.is_dir() and any(found.iterdir())):
                return found
    try:
        return fetch(f"{release.name}.zip", release.url, release.sha256)
    except DataUnavailable as error:
        cause = str(error)
        if "latest" in release.name and isinstance(error.__cause__, ValueError):
            cause += " (GroupLens may have replaced this release under the same name)"
        raise unavailable(release, cause) from error


def is_offline() -> bool:
    return os.environ.get("MOVIELENS_OFFLINE", "0") not in ("", "0")


def fetch(name: str, url: str, sha256: str) -> Path:
    """Download a file into the cache. pooch keeps it only once the checksum matches."""
    if is_offline():
        raise DataUnavailable("it is not on disk, and MOVIELENS_OFFLINE forbids a download")
    cache = pooch.create(
        cache_folder(), base_url="", registry={name: f"sha256:{sha256}"}, urls={name: url}
    )
    pooch.get_logger().setLevel("WARNING")
    # pooch tests the bar for truth, which needs a total; it then sets the real one.
    with progress(None, f"Downloading {name}", total=1, unit="B", unit_scale=True) as bar:
        downloader = pooch.HTTPDownloader(bar, chunk_size=2**16, timeout=TIMEOUT_SECONDS)
        try:
            return Path(cache.fetch(name, downloader=downloader))
        except OSError as error:
            raise DataUnavailable(f"the download failed ({error})") from error
        except ValueError as error:
            cause = "the download had the wrong checksum and was thrown away"
            raise DataUnavailable(cause) from error


def unavailable(release: Release, cause: str) -> DataUnavailable:
    return DataUnavailable(
        f"Cannot load {release.name}: {cause}.\n"
        f"Try again later, or fetch {release.url} yourself and put the zip in "
        f"{search_folders()[0]}"
    )
