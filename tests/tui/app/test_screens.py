"""Whole screens, as text. After a deliberate change, run with UPDATE_SNAPSHOTS=1."""

import os
from pathlib import Path

import pytest

from sketchscape_tui.terminal.capabilities import TerminalCapabilities

LANDSCAPE = "s[mKK^ wJJJ]"


@pytest.mark.parametrize(
    ("name", "terminal", "keys"),
    [
        ("welcome", TerminalCapabilities(256), ""),
        ("landscape", TerminalCapabilities(256), LANDSCAPE),
        ("ascii", TerminalCapabilities(0, ascii_only=True), LANDSCAPE + "tHRKH"),
        ("help", TerminalCapabilities(256), "?"),
    ],
)
async def test_snapshot(use, empty, tmp_path, name, terminal, keys):
    (tmp_path / "holiday").mkdir()
    async with use(empty, terminal=terminal, folder=tmp_path / "holiday") as user:
        await user.type(keys)
        snapshot = Path(__file__).with_name("snapshots") / f"{name}.txt"
        if os.environ.get("UPDATE_SNAPSHOTS"):
            snapshot.write_text(user.text, encoding="utf-8")
        assert user.text == snapshot.read_text(encoding="utf-8")


async def test_ascii_and_no_colour_hold_on_every_screen(use):
    async with use(terminal=TerminalCapabilities(0, ascii_only=True)) as user:
        for keys in (LANDSCAPE, "\txc", " ", "w", "?", "\x1b\x1b/sky", "\x1btsnow\n", ":"):
            await user.type(keys)
            assert user.text.isascii()
            styles = [s.style for row in user.app.screen._compositor.render_strips() for s in row]
            colours = {c for style in styles if style for c in (style.color, style.bgcolor) if c}
            assert all(colour.is_default for colour in colours)


async def test_a_covered_screen_repaints_nothing_and_catches_up(use):
    async with use() as user:
        await user.type("\t ?")
        await user.pilot.resize_terminal(120, 40)
        await user.type("?l")
        assert not user.search.is_current
        await user.type(" ")
        assert user.selected.path == user.paths[1]
        assert len(user.rows[0].rstrip()) == 120
        await user.type("\t")
        assert user.search.canvas.size == (66, 34)
