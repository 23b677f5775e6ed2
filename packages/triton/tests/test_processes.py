import os
import signal
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import triton
import triton.language as tl

import wavesmith_triton
from wavesmith_triton import WavesmithError, enable, server

from kernels import compile_multiply_add

WORKERS = """
    import multiprocessing
    from kernels import compile_multiply_add

    def is_ours(block):
        return hasattr(compile_multiply_add(block).metadata, "wavesmith")

    if __name__ == "__main__":
        {start}
        print(is_ours(64))
        with multiprocessing.get_context("{method}").Pool(2) as pool:
            print(pool.map(is_ours, [128, 256]))
        print(is_ours(512))
"""


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_the_variable_reaches_workers_with_no_edit(python, method):
    done = python(WORKERS.format(start="", method=method), WAVESMITH_TRITON="strict")
    assert (done.stdout, done.stderr) == ("True\n[True, True]\nTrue\n", "")


def test_enable_reaches_workers(python):
    start = "import wavesmith_triton; wavesmith_triton.enable()"
    assert python(WORKERS.format(start=start, method="spawn")).stdout == "True\n[True, True]\nTrue\n"


def test_nothing_loads_until_it_is_asked_for_and_triton_is_imported(python):
    script = "import sys; print([name for name in sys.modules if 'triton' in name])"
    assert python(script).stdout == "[]\n"
    assert python(script, WAVESMITH_TRITON="1").stdout == "['_wavesmith_triton_startup']\n"


def test_the_variable_holds_whichever_is_imported_first(python):
    script = """
        import importlib.util
        assert importlib.util.find_spec("triton")
        import wavesmith_triton, triton
        print(triton.backends.backends["amd"].compiler.settings)
    """
    assert python(script, WAVESMITH_TRITON="Strict, check").stdout == "Settings(fallback=False, check=True)\n"


def test_a_mistyped_variable_is_an_error(monkeypatch):
    monkeypatch.setenv("WAVESMITH_TRITON", "stirct")
    with pytest.raises(WavesmithError, match="not 'stirct'"):
        wavesmith_triton.switch.follow_environment()


def test_the_server_ends_with_its_owner_though_a_fork_lives_on(python):
    script = """
        import os, time
        from pathlib import Path
        from wavesmith_triton import server
        pid_in, pid_out = os.pipe()
        alive_in, alive_out = os.pipe()
        if os.fork() == 0:
            server.version()
            os.write(pid_out, b"%d" % server._connection._process.pid)
            if os.fork() == 0:
                os.close(alive_out)
                os.read(alive_in, 1)
            os._exit(0)
        os.wait()
        command = Path(f"/proc/{int(os.read(pid_in, 20))}/cmdline")
        while command.exists() and command.read_bytes():
            time.sleep(0.05)
    """
    python(script)


@pytest.mark.usefixtures("strict")
def test_threads_share_one_server_and_get_their_own_kernels(wrap_command, tmp_path):
    wrap_command(f'echo started >> "{tmp_path}/log"; exec "$WAVESMITH" "$@"')
    warps = [1, 2, 4, 8, 16]
    with ThreadPoolExecutor(len(warps)) as pool:
        kernels = list(pool.map(lambda count: compile_multiply_add(1024, num_warps=count), warps))
    for count, kernel in zip(warps, kernels, strict=True):
        assert f".max_flat_workgroup_size: {64 * count}\n" in kernel.asm["amdgcn"]
    assert (tmp_path / "log").read_text() == "started\n"


@pytest.mark.usefixtures("strict")
def test_a_server_that_has_died_is_replaced():
    compile_multiply_add(64)
    os.kill(server._connection._process.pid, signal.SIGKILL)
    assert compile_multiply_add(128).metadata.wavesmith


@pytest.mark.parametrize("script", ["exit 1", "read request; echo nonsense; sleep 600"])
def test_a_server_that_never_answers_is_a_refusal_that_does_not_last(script, wrap_command, capfd):
    wrap_command(script)
    enable(fallback=False)
    with pytest.raises(WavesmithError, match="without an answer"):
        compile_multiply_add()
    enable()
    assert compile_multiply_add().metadata.wavesmith is None
    assert capfd.readouterr().err.count("falls back to LLVM") == 1
    wrap_command('exec "$WAVESMITH" "$@"')
    assert compile_multiply_add().metadata.wavesmith


def test_a_server_that_dies_on_a_kernel_is_asked_again_the_next_time(wrap_command, capfd):
    wrap_command("""sed -u '/"compile"/Q' | "$WAVESMITH" "$@\"""")
    enable()
    fallen = compile_multiply_add()
    assert "ended twice without an answer" in capfd.readouterr().err
    wrap_command('exec "$WAVESMITH" "$@"')
    again = compile_multiply_add()
    assert (again.hash, fallen.metadata.wavesmith) == (fallen.hash, None)
    assert again.metadata.wavesmith


def test_a_missing_command_is_named(monkeypatch, tmp_path, python):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(WavesmithError, match="'wavesmith' is not on PATH"):
        enable()
    done = python("import kernels; kernels.compile_multiply_add()", WAVESMITH_TRITON="1")
    assert done.stderr.endswith("falls back to LLVM: the command 'wavesmith' is not on PATH\n")


@triton.jit
def spin(flag):
    while tl.load(flag, volatile=True) == 0:
        pass


@pytest.mark.usefixtures("strict")
def test_an_interrupt_stops_the_emulator_and_leaves_the_plug_in_working():
    flag = np.int32([0])
    kernel = wavesmith_triton.warmup(spin, flag)
    # A job that a shell has put in the background starts with interrupts ignored.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    timer = threading.Timer(1, signal.pthread_kill, [threading.get_ident(), signal.SIGINT])
    timer.start()
    with pytest.raises(KeyboardInterrupt):
        wavesmith_triton.run(kernel, (1,), flag, max_steps=10**9)
    timer.join()
    with pytest.raises(WavesmithError, match="max_steps"):
        wavesmith_triton.run(kernel, (1,), flag, max_steps=1000)
