import shutil

import pytest
from hypothesis import settings

from sketchscape import Library
from sketchscape.locations import sample_photos

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def private_home(tmp_path_factory):
    """No test may see or change the library and settings of whoever runs it."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("HOME", str(tmp_path_factory.mktemp("home")))
        for name in ("DATA", "CACHE", "CONFIG", "STATE"):
            patch.delenv(f"XDG_{name}_HOME", raising=False)
        for name in ("SKETCHSCAPE_LIBRARY", "SKETCHSCAPE_ASCII", "NO_COLOR", "FORCE_COLOR"):
            patch.delenv(name, raising=False)
        yield


@pytest.fixture(scope="session")
def samples_folder():
    return sample_photos()


@pytest.fixture(scope="session")
def samples(private_home):
    """The sample photos, labelled once by the real network. Do not change it."""
    with Library.samples() as library:
        yield library


@pytest.fixture
def own_samples(samples, tmp_path):
    """A copy of `samples` that a test may change."""
    samples.close()
    with Library(shutil.copytree(samples.folder, tmp_path / "own-samples")) as library:
        yield library
