import os
import shutil
import signal
import subprocess
import sys

import platformdirs
import pytest
from hypothesis import settings

from sketchscape import Library
from sketchscape.labelling import words
from sketchscape.labelling.words import hub
from sketchscape.locations import MODELS_VARIABLE, sample_photos

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("seeded")

OUTSIDE_ENVIRONMENT = dict(os.environ)
KEPT_MODELS = platformdirs.user_cache_path("sketchscape") / "test-models"


@pytest.fixture(scope="session", autouse=True)
def private_home(tmp_path_factory):
    """No test may see or change the library and settings of whoever runs it."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("HOME", str(tmp_path_factory.mktemp("home")))
        for name in ("DATA", "CACHE", "CONFIG", "STATE"):
            patch.delenv(f"XDG_{name}_HOME", raising=False)
        for name in ("SKETCHSCAPE_LIBRARY", "SKETCHSCAPE_ASCII", "NO_COLOR", "FORCE_COLOR"):
            patch.delenv(name, raising=False)
        # No model is installed, and none can be downloaded or found in a Hugging Face cache.
        patch.setenv(MODELS_VARIABLE, str(tmp_path_factory.mktemp("models")))
        offline = {"HF_HUB_OFFLINE": True, "HF_HUB_CACHE": str(tmp_path_factory.mktemp("hub"))}
        for name, value in offline.items():
            patch.setenv(name, str(value))
            patch.setattr(f"huggingface_hub.constants.{name}", value)  # Read once, on import.
        yield


@pytest.fixture(scope="session", autouse=True)
def usual_signals():
    """Under nohup, or in a script's background, commands would inherit ignored signals."""
    signal.signal(signal.SIGINT, signal.default_int_handler)
    if hasattr(signal, "SIGHUP"):
        signal.signal(signal.SIGHUP, signal.SIG_DFL)


@pytest.fixture(autouse=True)
def no_words(private_home, tmp_path_factory, monkeypatch):
    """A model that one test installs is not there for the next."""
    monkeypatch.setenv(MODELS_VARIABLE, str(tmp_path_factory.mktemp("models")))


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


@pytest.fixture(scope="session")
def tiny_published(tmp_path_factory):
    """A folder with a tiny model's files as the hub would have them, and their calibration."""
    from tests.tiny_model import write_published

    folder = tmp_path_factory.mktemp("published")
    return folder, write_published(folder)


@pytest.fixture(scope="session")
def tiny_words_source(tiny_published, tmp_path_factory):
    """The tiny model, converted. It serves for --words-model, and as a models folder."""
    from sketchscape.labelling.words.conversion import Checkpoint, convert

    published, calibration = tiny_published
    folder = tmp_path_factory.mktemp("tiny") / words.model_folder().name
    folder.mkdir()
    checkpoint = Checkpoint(published / hub.CHECKPOINT.name)
    convert(checkpoint, published / hub.TOKENIZER.name, calibration, folder)
    return folder.parent


@pytest.fixture(scope="session")
def real_words_source():
    """A models folder with the real model, which is installed once and kept between runs."""
    models = KEPT_MODELS / words.model_folder().name
    subprocess.run(
        [sys.executable, "-c", "from sketchscape.labelling import words; words.install()"],
        env={**OUTSIDE_ENVIRONMENT, MODELS_VARIABLE: str(models)},
        check=True,
    )
    return models


@pytest.fixture
def tiny_words(no_words, tiny_words_source, monkeypatch):
    """The installed words model is quick and repeatable, but means nothing. Do not change it."""
    monkeypatch.setenv(MODELS_VARIABLE, str(tiny_words_source))


@pytest.fixture
def real_words(no_words, real_words_source, monkeypatch):
    """The installed words model is the real one. Do not change it."""
    monkeypatch.setenv(MODELS_VARIABLE, str(real_words_source))
