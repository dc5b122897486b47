import pytest

TELLTALES = """TMUX TMUX_PANE STY TERM_PROGRAM LC_TERMINAL VTE_VERSION COLORTERM SSH_CONNECTION
    DISPLAY WAYLAND_DISPLAY"""


@pytest.fixture(autouse=True)
def plain_terminal(monkeypatch, tmp_path):
    """Hide whatever the terminal that runs the tests says of itself."""
    for name in TELLTALES.split():
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("TERM", "xterm-256color")
    monkeypatch.setenv("HOME", str(tmp_path))
