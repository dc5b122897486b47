from pathlib import Path

import pytest

from sketchscape.errors import LibraryError
from sketchscape.locations import MODELS_VARIABLE, library_folder, models_folder


def test_an_empty_name_never_means_the_default_library():
    with pytest.raises(LibraryError, match="is empty"):
        library_folder("")


def test_models_are_kept_beside_the_default_library_unless_moved(monkeypatch):
    monkeypatch.setenv(MODELS_VARIABLE, "")
    assert models_folder() == library_folder().with_name("models")
    monkeypatch.setenv(MODELS_VARIABLE, "~/elsewhere")
    assert models_folder() == Path.home() / "elsewhere"
