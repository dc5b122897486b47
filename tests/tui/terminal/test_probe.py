"""The round trip, on a real pseudo-terminal."""

import os
import sys

import pytest

pytest.importorskip("termios")

import termios

from benchmarks.terminal_session import Session

PROGRAM = """
import sys
from sketchscape_tui.terminal import probe
from sketchscape_tui.terminal.settings import Overrides

output_wait, probe._EXIT_WAIT = map(float, sys.argv[1:])
with probe.probing(Overrides(), spare_typed_keys=True) as asked:
    print("colours", asked.wait(output_wait).colours, flush=True)
"""
SHELL = "; echo left: $(stty -icanon min 0 time 2; cat -v)."
ANSWER = "\x1bP1$r0;48:2::1:2:3m\x1b\\\x1b[?62c"


def run(output_wait, exit_wait, before=""):
    command = f'{before}"$0" -c "$1" {output_wait} {exit_wait}{SHELL}'
    return Session(["sh", "-c", command, sys.executable, PROGRAM], os.environ)


def wait_for_question(session):
    while b"\x1b[c" not in session.output:
        assert session.process.poll() is None, session.output
        session.listen(0.05)


def test_an_answer_is_used_and_the_keys_after_it_reach_the_shell():
    with run(60, 60) as session:
        wait_for_question(session)
        assert not termios.tcgetattr(session.device)[3] & termios.ECHO
        session.send(ANSWER + "ls")
        session.wait_for("colours 16777216")
        session.wait_for("left: ls.")
        assert termios.tcgetattr(session.device)[3] & termios.ECHO


def test_a_late_answer_delays_no_output_and_never_reaches_the_shell():
    with run(0, 60) as session:
        session.wait_for("colours 256")
        session.send(ANSWER)
        session.wait_for("left: .")
        assert [row.strip() for row in session.rows if row.strip()] == ["colours 256", "left: ."]


def test_no_answer_is_an_answer():
    with run(0, 0.1) as session:
        session.wait_for("colours 256")
        assert session.wait_for_exit() == 0


def test_keys_typed_ahead_are_kept_for_the_shell():
    with run(60, 60, before="read go; ") as session:
        session.send("\nls")
        session.wait_for("left: ls.")
        assert b"\x1b[c" not in session.output
