import importlib
import re
import struct
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import numpy as np
import pytest
import triton
from triton import knobs
from triton.backends.compiler import GPUTarget

import wavesmith_triton
from wavesmith_triton import WavesmithError, disable, enable

from kernels import GFX942, compile_multiply_add, compile_refused, multiply_add, product


def is_ours(kernel):
    """By the assembly itself: only LLVM's has this comment."""
    ours = "; Kernel info:" not in kernel.asm["amdgcn"]
    assert ours == bool(getattr(kernel.metadata, "wavesmith", None))
    return ours


@pytest.fixture
def compilations(monkeypatch):
    """For each call of `triton.compile`, whether the disk cache had the kernel."""
    hits = []
    monkeypatch.setattr(knobs.compilation, "listener", lambda cache_hit, **_: hits.append(cache_hit))
    return hits


@pytest.fixture
def driver(monkeypatch):
    """Enough of a GPU for Triton's own `warmup`."""
    stand_in = SimpleNamespace(
        get_current_device=lambda: 0, get_current_stream=lambda _: 0, get_current_target=lambda: GFX942
    )
    monkeypatch.setattr(triton.runtime.driver, "_active", stand_in)
    # Or Triton would ask PyTorch about each pointer.
    monkeypatch.setenv("AMDGCN_USE_BUFFER_OPS", "0")


def test_the_disk_cache_keeps_both_back_ends_apart(compilations):
    theirs = compile_multiply_add()
    enable()
    ours = compile_multiply_add()
    assert (is_ours(theirs), is_ours(ours), ours.name) == (False, True, "multiply_add")
    assert ours.kernel != theirs.kernel
    disable()
    assert compile_multiply_add().kernel == theirs.kernel
    enable()
    assert compile_multiply_add().kernel == ours.kernel
    assert compilations == [False, False, True, True]


def test_the_key_holds_the_settings_and_the_build(wrap_command):
    hashes = []
    for settings in [{}, {"fallback": False}, {"check": True}]:
        enable(**settings)
        hashes.append(compile_multiply_add().hash)
    wrap_command('"$WAVESMITH" "$@" | sed -u "s/(build /(build new/"')
    newer = compile_multiply_add()
    assert "build new" in newer.metadata.wavesmith
    assert len({*hashes, newer.hash}) == 4


@pytest.mark.usefixtures("driver")
@pytest.mark.parametrize("is_defined_enabled", [False, True])
def test_a_function_keeps_both_back_ends_apart(is_defined_enabled):
    if is_defined_enabled:
        enable()
    function = triton.jit(multiply_add.fn)
    pointer = triton.MockTensor(np.dtype(np.float32))

    def launch():
        return function.warmup(pointer, pointer, pointer, 100, grid=(1,))

    disable()
    theirs = launch()
    enable()
    ours = launch()
    assert (is_ours(theirs), is_ours(ours)) == (False, True)
    assert launch() is ours
    assert wavesmith_triton.explain(function, advice=False).startswith("multiply_add")
    disable()
    disable()
    assert launch() is theirs


@pytest.mark.usefixtures("driver", "strict")
def test_tritons_compiling_in_the_background():
    pointer = triton.MockTensor(np.dtype(np.float32))
    with ThreadPoolExecutor(1) as pool, triton.AsyncCompileMode(pool):
        future = triton.jit(multiply_add.fn).warmup(pointer, pointer, pointer, 100, grid=(1,))
        assert wavesmith_triton.explain(future, advice=False).startswith("multiply_add")
    assert is_ours(future.result())


def test_an_autotuner_keeps_both_back_ends_apart():
    tuner = triton.autotune([triton.Config({"BLOCK": 64})], key=[])(multiply_add)
    tuner.cache["key"] = "timed with LLVM"
    enable()
    assert tuner.cache == {}
    disable()
    assert tuner.cache == {"key": "timed with LLVM"}


def test_a_hook_of_the_users_sees_our_stages_and_stays(monkeypatch):
    seen = []

    def hook(backend, stages, options, language, capability):
        assemble = stages["hsaco"]
        stages["hsaco"] = lambda assembly, metadata: seen.append(assembly) or assemble(assembly, metadata)

    monkeypatch.setattr(knobs.runtime, "add_stages_inspection_hook", hook)
    enable()
    kernel = compile_multiply_add()
    assert is_ours(kernel)
    assert seen == [kernel.asm["amdgcn"]]
    disable()
    assert knobs.runtime.add_stages_inspection_hook is hook


@pytest.mark.usefixtures("strict")
def test_assembly_that_the_user_edits_is_what_runs(monkeypatch):
    def hook(backend, stages, options, language, capability):
        write = stages["amdgcn"]
        stages["amdgcn"] = lambda ir, metadata: write(ir, metadata).replace("v_add_f32", "v_mul_f32")

    monkeypatch.setattr(knobs.runtime, "add_stages_inspection_hook", hook)
    x, out = np.float32([3]), np.float32([0])
    wavesmith_triton.run(compile_multiply_add(enable_fp_fusion=False), (1,), x, x, out, 1)
    assert out == [27]


@pytest.mark.usefixtures("strict")
class TestWhatTritonTellsLlvm:
    @pytest.mark.parametrize(("fuses", "expected"), [(True, 2.0**-26), (False, 0)])
    def test_fusion(self, fuses, expected):
        x, y, out = np.float32([1 + 2**-13]), np.float32([-1 - 2**-12]), np.float32([7])
        wavesmith_triton.run(multiply_add, (1,), x, y, out, 1, enable_fp_fusion=fuses)
        assert out == [expected]

    @pytest.mark.parametrize(("flushes", "expected"), [(True, 0), (False, 2.0**-140)])
    def test_denormals(self, flushes, expected):
        x, y, out = np.float32([2**-70]), np.float32([0]), np.float32([7])
        wavesmith_triton.run(multiply_add, (1,), x, y, out, 1, allow_flush_denorm=flushes)
        assert out == [expected]

    def test_preloaded_arguments(self):
        assert "kernarg_preload_length 12" in compile_multiply_add().asm["amdgcn"]

    def test_no_16_bit_registers_on_gfx11(self):
        x = np.ones(256, np.float16)
        assembly = wavesmith_triton.warmup(multiply_add, x, x, x, 100, arch="gfx1100").asm["amdgcn"]
        assert "_f16" in assembly
        assert not re.search(r"\bv\d+\.[lh]\b", assembly)

    def test_xnack_for_the_address_sanitizer(self, monkeypatch):
        def hook(backend, stages, *_):
            """Turns it on only after the IR is made, since its runtime takes long to compile."""
            lower = stages["llir"]
            stages["llir"] = lambda *given: (lower(*given), monkeypatch.setenv("TRITON_ENABLE_ASAN", "1"))[0]

        monkeypatch.setattr(knobs.runtime, "add_stages_inspection_hook", hook)
        assert b"gfx942:xnack+" in compile_multiply_add().kernel

    def test_scheduling_hints(self):
        a, b, c = np.ones((32, 64), np.float16), np.ones((64, 32), np.float16), np.zeros((32, 32), np.float32)
        hints = "attention,memory-bound-attention"
        kernel = wavesmith_triton.run(product, (1,), a, b, c, 64, 32, 32, schedule_hint=hints)
        assert "iterative-ilp" in kernel.asm["llir"]
        assert (c == 64).all()

    def test_the_dump(self, monkeypatch, capsys):
        monkeypatch.setenv("AMDGCN_ENABLE_DUMP", "1")
        assert compile_multiply_add().asm["amdgcn"] in capsys.readouterr().out


def metadata_number(code_object, key):
    """Reads a small number of the MessagePack note, from which the runtime takes `n_regs` and `n_spills`."""
    tag, *rest = code_object.partition(key.encode())[2][:3]
    return {0xCC: rest[0], 0xCD: struct.unpack(">H", bytes(rest))[0]}.get(tag, tag)


@pytest.mark.usefixtures("strict")
def test_the_figures_that_the_runtime_reads_are_the_codes_own():
    half, single = np.ones(1, np.float16), np.ones(1, np.float32)
    kernel = wavesmith_triton.warmup(product, half, half, single, 64, 128, 16, waves_per_eu=8, num_stages=1)
    assembly = kernel.asm["amdgcn"]
    highest = max(int(number) for number in re.findall(r"\bv(?:\[\d+:)?(\d+)", assembly))
    furthest = max(int(offset) for offset in re.findall(r"scratch_store.* offset:(\d+)", assembly))
    assert highest < metadata_number(kernel.kernel, ".vgpr_count") <= 64
    assert furthest < metadata_number(kernel.kernel, ".private_segment_fixed_size") <= furthest + 32
    assert metadata_number(kernel.kernel, ".max_flat_workgroup_size") == 256


def test_a_refused_kernel_goes_to_llvm_with_one_line_even_from_the_cache(capfd, compilations):
    for _ in range(2):
        enable()
        kernel = compile_refused()
        line = f"wavesmith: 'refused' falls back to LLVM: {kernel.metadata.wavesmith_refusal}\n"
        assert capfd.readouterr().err == line
        assert ".macro" in line
    assert compilations == [False, True]
    assert not is_ours(kernel)
    out = np.int32([0])
    wavesmith_triton.run(kernel, (1,), out)
    assert out == [7]


def test_without_fallback_a_refusal_raises_even_if_llvms_code_is_cached():
    enable()
    compile_refused()
    enable(fallback=False)
    with pytest.raises(WavesmithError, match=r"cannot compile 'refused'.*\.macro"):
        compile_refused()


def test_a_gpu_that_wavesmith_lacks_goes_to_llvm(capfd):
    enable()
    assert not is_ours(compile_multiply_add(target=GPUTarget("hip", "gfx1250", 32)))
    assert re.fullmatch(r"wavesmith: .* falls back to LLVM: .*gfx1250.*\n", capfd.readouterr().err)


def test_another_release_of_triton_is_refused(monkeypatch):
    monkeypatch.setattr(triton, "__version__", "3.7.0")
    with pytest.raises(WavesmithError, match=r"for Triton 3\.6, not 3\.7\.0"):
        importlib.reload(wavesmith_triton._release)
