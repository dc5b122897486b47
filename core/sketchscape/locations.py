"""Where libraries, downloaded models and the sample photos live."""

import os
from importlib.util import find_spec
from pathlib import Path

import platformdirs
import xxhash

from sketchscape.errors import LibraryError

LIBRARY_VARIABLE = "SKETCHSCAPE_LIBRARY"
MODELS_VARIABLE = "SKETCHSCAPE_MODELS"


def library_folder(named: str | os.PathLike[str] | None = None) -> Path:
    """The folder named here, or else by the environment, or else in the user's data folder."""
    if named == "":  # A script with an unset variable must not change the default library.
        raise LibraryError("the name of the library folder is empty")
    return _data_folder(named or os.environ.get(LIBRARY_VARIABLE), "library")


def models_folder() -> Path:
    """Shared by all libraries. It is no cache, as a machine may be unable to download again."""
    return _data_folder(os.environ.get(MODELS_VARIABLE), "models")


def _data_folder(named: str | os.PathLike[str] | None, default: str) -> Path:
    folder = named or platformdirs.user_data_path("sketchscape") / default
    return Path(os.path.expanduser(folder)).absolute()


def sample_photos() -> Path:
    """The folder that sample_library/ is installed as."""
    package = find_spec("sketchscape_samples")
    if package is None or not package.submodule_search_locations:
        raise LibraryError("the sample photos are missing; install Sketchscape again")
    return Path(package.submodule_search_locations[0]).resolve()


def sample_library_folder() -> Path:
    """Apart from the user's library, and from the samples of any other installation."""
    installation = xxhash.xxh3_64_hexdigest(bytes(sample_photos()))
    return platformdirs.user_cache_path("sketchscape") / f"samples-{installation}"
