"""
Runs command lines on this process's `wavesmith server --stdio`, which starts when it is first needed.

Threads share the server, and their requests run at once. Those that wait take turns at reading, so there is no
thread of ours to make `fork` unsafe. A forked child lets go of its parent's server, and starts its own.
"""

import contextlib
import itertools
import json
import os
import shutil
import signal
import subprocess
import tempfile
import threading
import weakref
from collections.abc import Iterator, Sequence
from pathlib import Path

from .errors import WavesmithError

READ_BYTES = 1 << 16


class Hangup(Exception):
    """The server has ended, or has said something that is no response."""


class NoAnswerError(WavesmithError):
    """The server could not be started, or has died. That may pass, so it is no verdict on the request."""


def find_command() -> Path:
    command = shutil.which("wavesmith")
    if command is None:
        raise NoAnswerError("the command 'wavesmith' is not on PATH")
    return Path(command).absolute()


class Connection:
    def __init__(self) -> None:
        command = find_command()
        environment = {name: value for name, value in os.environ.items() if name != "FORCE_COLOR"}
        try:
            # In a session of its own, it outlives a Ctrl+C at Python's prompt.
            self._process = subprocess.Popen(
                [command, "server", "--stdio", "--jit"],
                bufsize=0,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                cwd="/",
                env=environment | {"NO_COLOR": "1"},
                start_new_session=True,
            )
        except OSError as error:
            raise NoAnswerError(f"'{command}' cannot be started: {error.strerror}") from None
        assert self._process.stdin
        assert self._process.stdout
        self._requests, self._responses = self._process.stdin, self._process.stdout
        # This runs at exit, or once no thread can be using the pipes.
        self._finalizer = weakref.finalize(self, _end, self._process)
        self._ids = itertools.count(1)
        self._writing = threading.Lock()
        self._turn = threading.Condition()
        self._is_read = False
        self._unread = b""
        self._answers: dict[int, tuple[int, str]] = {}
        self.is_open = True

    def ask(self, arguments: Sequence[str], folder: str) -> tuple[int, str]:
        """Gives the exit status, and all that was printed."""
        try:
            with self._writing:
                number = next(self._ids)
                request = {"requestId": number, "arguments": arguments, "sandboxDir": folder}
                unsent = f"{json.dumps(request)}\n".encode()
                while unsent:
                    unsent = unsent[self._requests.write(unsent) :]
            return self._await(number)
        except BaseException as error:
            # After an interrupt too: only this stops a kernel that the emulator is running.
            self.is_open = False
            _kill(self._process)
            if isinstance(error, BrokenPipeError):
                raise Hangup from None
            raise

    def abandon(self) -> None:
        """For a forked child, whose copies of the pipes would keep the server from ending with its owner."""
        self._finalizer.detach()
        self._requests.close()
        self._responses.close()
        self._process.returncode = 0

    def _await(self, number: int) -> tuple[int, str]:
        while True:
            with self._turn:
                self._turn.wait_for(lambda: number in self._answers or not self._is_read)
                if number in self._answers:
                    return self._answers.pop(number)
                self._is_read = True
            try:
                self._read()
            finally:
                with self._turn:
                    self._is_read = False
                    self._turn.notify_all()

    def _read(self) -> None:
        chunk = self._responses.read(READ_BYTES)
        if not chunk:
            raise Hangup
        *lines, self._unread = (self._unread + chunk).split(b"\n")
        try:
            for response in map(json.loads, lines):
                self._answers[response["requestId"]] = response["exitCode"], response["output"]
        except (ValueError, LookupError, TypeError):
            raise Hangup from None


def _kill(process: "subprocess.Popen[bytes]") -> None:
    """The whole group, since the command may be a script that starts the real one."""
    if process.poll() is None:
        with contextlib.suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()


def _end(process: "subprocess.Popen[bytes]") -> None:
    with process:
        _kill(process)


_lock = threading.Lock()
_connection: Connection | None = None


def _connect() -> Connection:
    global _connection
    with _lock:
        if not (_connection and _connection.is_open):
            _connection = Connection()
        return _connection


def _leave_parent() -> None:
    global _connection
    if _connection:
        _connection.abandon()
    _connection = None
    _lock.release()


os.register_at_fork(before=_lock.acquire, after_in_parent=_lock.release, after_in_child=_leave_parent)


def _ask(arguments: Sequence[str], folder: str) -> tuple[int, str]:
    """A server that has died is replaced. If the new one dies too, the request is given up."""
    for _ in range(2):
        with contextlib.suppress(Hangup):
            return _connect().ask(arguments, folder)
    raise NoAnswerError("'wavesmith server --stdio' ended twice without an answer")


def command(arguments: Sequence[str], folder: Path | None = None) -> str:
    """Gives what the command prints, or raises that if it fails. Paths are taken from `folder`."""
    status, output = _ask(arguments, str(folder or ""))
    if status != 0:
        raise WavesmithError(output.rstrip())
    return output


def start() -> None:
    """Lets the server load while the caller does other work. The first command tells of a failure."""
    with contextlib.suppress(WavesmithError):
        _connect()


def version() -> str:
    """With a hash of the build. It is that of the running server, whatever has been installed since."""
    return command(["--version", "--verbose"]).strip()


@contextlib.contextmanager
def scratch_folder() -> Iterator[Path]:
    """For the files of one command. A `TemporaryDirectory` would also go when a child forked meanwhile exits."""
    folder = tempfile.mkdtemp(prefix="wavesmith-")
    try:
        yield Path(folder).absolute()
    finally:
        shutil.rmtree(folder)
