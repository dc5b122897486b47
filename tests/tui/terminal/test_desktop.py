import os
import sys
import time

import pytest

from sketchscape.errors import SketchscapeError
from sketchscape_tui.terminal import desktop

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="stands in for X's programs")


@pytest.fixture
def install(tmp_path, monkeypatch):
    """Put a shell script on the PATH of a desktop."""
    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.setenv("DISPLAY", ":none")

    def script(name, text):
        (tmp_path / name).write_text(f"#!/bin/sh\ncd '{tmp_path}'\n{text}\n")
        (tmp_path / name).chmod(0o755)

    return script


def test_a_copy_counts_only_where_the_clipboard_holds_it(install, tmp_path, monkeypatch):
    install("xclip", 'case "$*" in *-o) cat held;; *) cat > held;; esac')
    assert desktop.copy("/photos/山 1.jpg")
    assert not desktop.copy("/photos/caf\udce9.jpg")
    install("xclip", "exit 1")
    assert not desktop.copy("/photos/2.jpg")


def test_over_ssh_the_far_clipboard_is_left_alone(install, tmp_path, monkeypatch):
    install("xclip", "touch used")
    monkeypatch.setenv("SSH_CONNECTION", "::1 1 ::1 22")
    assert not desktop.copy("/photos/1.jpg")
    assert not (tmp_path / "used").exists()
    assert desktop.address([tmp_path]).endswith(f":{tmp_path}")


def test_the_viewer_gets_the_path_whole(install, tmp_path, monkeypatch):
    install("xdg-open", 'printf %s "$1" > draft; mv draft opened')
    photo = tmp_path / "a $(b) c.jpg"
    with pytest.raises(SketchscapeError, match="cannot be reached"):
        desktop.view(photo)
    photo.touch()
    assert desktop.can_view()
    desktop.view(photo)
    deadline = time.monotonic() + 60
    while not (tmp_path / "opened").exists() and time.monotonic() < deadline:
        time.sleep(0.01)
    assert (tmp_path / "opened").read_text() == str(photo)
    monkeypatch.delenv("DISPLAY")
    assert not desktop.can_view()
