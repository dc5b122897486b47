"""A command on a real pseudo-terminal, directly or through sshd and tmux on loopback."""

import getpass
import os
import pty
import re
import select
import shlex
import shutil
import socket
import subprocess
import sys
import tempfile
import termios
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Self

import pyte

# Keyboard protocols and queries, which pyte would print in part.
_BEYOND_PYTE = re.compile(rb"\x1b\[[<>=][0-9;]*[a-z]|\x1b\[\?[0-9]+\$p")

Chunk = tuple[float, bytes]


class Session:
    """Keeps all that the command writes. Emulating it is slow, so that is left until asked for."""

    def __init__(
        self, command: Sequence[str], env: Mapping[str, str], size: tuple[int, int] = (120, 40)
    ) -> None:
        self.output = bytearray()
        self.terminal, self.device = pty.openpty()
        termios.tcsetwinsize(self.device, size[::-1])
        self.modes = termios.tcgetattr(self.device)
        self.screen = pyte.Screen(*size)
        self._stream = pyte.ByteStream(self.screen)
        self._unseen: list[Chunk] = []
        self.started = time.perf_counter()
        self.process = subprocess.Popen(
            command, env=env, preexec_fn=lambda: os.login_tty(self.device)
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.process.kill()
        self.process.wait()
        os.close(self.device)
        self.hang_up()

    def hang_up(self) -> None:
        if self.terminal >= 0:
            os.close(self.terminal)
            self.terminal = -1

    def send(self, keys: str) -> float:
        """Type, and say when."""
        sent = time.perf_counter()
        os.write(self.terminal, keys.encode())
        return sent

    def listen(self, seconds: float, until_quiet: bool = False) -> int:
        """Read for so long, or until nothing has come for so long, and count the bytes."""
        before, deadline = len(self.output), time.perf_counter() + seconds
        while select.select([self.terminal], [], [], max(0, deadline - time.perf_counter()))[0]:
            data = os.read(self.terminal, 1 << 16)
            self._unseen.append((time.perf_counter(), data))
            self.output += data
            if until_quiet:
                deadline = time.perf_counter() + seconds
        return len(self.output) - before

    def replay(self) -> Iterator[float]:
        """Bring the screen up to date a read at a time, yielding when each arrived."""
        while self._unseen:
            arrived, data = self._unseen.pop(0)
            self._stream.feed(_BEYOND_PYTE.sub(b"", data))
            yield arrived

    def row(self, y: int) -> str:
        """A row of the screen, as far as it has been replayed."""
        return "".join(self.screen.buffer[y][x].data for x in range(self.screen.columns))

    @property
    def rows(self) -> list[str]:
        for _ in self.replay():
            pass
        return [self.row(y) for y in range(self.screen.lines)]

    def wait_for(self, text: str, timeout: float = 60) -> float:
        """Read until some text is on the screen, and say when it arrived."""
        deadline = time.perf_counter() + timeout
        arrived = time.perf_counter()
        while not any(text in self.row(y) for y in range(self.screen.lines)):
            if time.perf_counter() > deadline:
                raise TimeoutError("\n".join([f"no {text!r} in:", *self.rows]))
            if not self._unseen:
                self.listen(0.05)
            arrived = next(self.replay(), arrived)
        return arrived

    def wait_for_exit(self, timeout: float = 60) -> int:
        deadline = time.perf_counter() + timeout
        while self.process.poll() is None and time.perf_counter() < deadline:
            self.listen(0.02)
        self.listen(0)
        return self.process.wait(0)


@contextmanager
def through_ssh_and_tmux() -> Iterator[Callable[[Sequence[str]], list[str]]]:
    """Start a private sshd on loopback. Yields what wraps a command to run there, in tmux."""
    sshd = shutil.which("sshd", path=f"{os.environ['PATH']}:/usr/sbin")
    if sshd is None or not shutil.which("tmux"):
        sys.exit("this needs sshd and tmux: apt install openssh-server tmux")
    with tempfile.TemporaryDirectory() as name, socket.create_server(("127.0.0.1", 0)) as probe:
        folder, port = Path(name), probe.getsockname()[1]
        probe.close()
        for key in ("host", "user"):
            subprocess.run(
                ["ssh-keygen", "-qN", "", "-t", "ed25519", "-f", folder / key], check=True
            )
        (folder / "known").write_text(f"[127.0.0.1]:{port} {(folder / 'host.pub').read_text()}")
        (folder / "tmux.conf").write_text(
            "set -g status off\nset -g default-terminal tmux-256color\n"
        )
        (folder / "sshd.conf").write_text(
            f"ListenAddress 127.0.0.1:{port}\nHostKey {folder}/host\nPidFile none\nStrictModes no\n"
            f"AuthorizedKeysFile {folder}/user.pub\nAuthenticationMethods publickey\n"
        )
        tmux = ["tmux", "-u", "-S", f"{folder}/tmux", "-f", f"{folder}/tmux.conf"]
        ssh = ["ssh", "-tt", "-F", "none", "-p", str(port), "-i", f"{folder}/user"]
        ssh += ["-o", f"UserKnownHostsFile={folder}/known", "-o", "IdentitiesOnly=yes"]
        ssh += [f"{getpass.getuser()}@127.0.0.1"]
        serve = [sshd, "-De", "-f", f"{folder}/sshd.conf"]
        with subprocess.Popen(serve, stderr=subprocess.PIPE, text=True) as server:
            assert server.stderr
            try:
                if "listening" not in (greeting := server.stderr.readline()):
                    sys.exit(f"sshd did not start: {greeting}")
                yield lambda command: [*ssh, shlex.join([*tmux, "new-session", *command])]
            finally:
                subprocess.run([*tmux, "kill-server"], capture_output=True)
                server.terminate()
