"""Puts Wavesmith's back end in the place of Triton's, and takes it out again with nothing left behind."""

import dataclasses
import os
from collections import defaultdict
from collections.abc import Callable
from typing import Generic, TypeVar

from triton.backends import backends
from triton.backends.amd.compiler import HIPBackend
from triton.runtime.autotuner import Autotuner
from triton.runtime.jit import JITFunction

from . import server
from .backend import Settings, WavesmithBackend
from .errors import WavesmithError

VARIABLE = "WAVESMITH_TRITON"
ON = {"1", "on", "true", "yes"}
OFF = {"", "0", "off", "false", "no"}

Owner = TypeVar("Owner")


class SeparateCache(Generic[Owner]):
    """
    Set on a class, it hides the cache that each instance keeps under the same name, behind one for these settings.
    That reaches instances which already exist, and their own caches come back when it is deleted.
    """

    def __init__(self, name: str, settings: Settings, make: Callable[[Owner], object]) -> None:
        self._name = name
        self._hiding_name = f"{name} for {settings}"
        self._make = make

    def __get__(self, instance: Owner | None, owner: type[Owner]) -> object:
        if instance is None:
            return self
        try:
            return vars(instance)[self._hiding_name]
        except KeyError:
            return vars(instance).setdefault(self._hiding_name, self._make(instance))

    def __set__(self, instance: Owner, cache: object) -> None:
        vars(instance)[self._hiding_name] = cache
        vars(instance).setdefault(self._name, self._make(instance))


def _kernels_by_device(function: "JITFunction[object]") -> object:
    return defaultdict(function.create_binder)


# What Triton keeps in memory. An autotuner's best configuration depends on the back end too.
CACHES = [(JITFunction, "device_caches", _kernels_by_device), (Autotuner, "cache", lambda _: {})]


def enable(*, fallback: bool = True, check: bool = False) -> None:
    """
    Makes Wavesmith the back end for AMD GPUs, here and in the processes that this one starts from now on.

    A kernel that it refuses goes to LLVM, with a line on standard error that says why. Without `fallback`,
    that raises `WavesmithError`. With `check`, it refuses a kernel whose allocation it cannot prove.
    """
    server.find_command()
    _install(Settings(fallback, check))
    os.environ[VARIABLE] = ",".join(["on"] + ["strict"] * (not fallback) + ["check"] * check)


def disable() -> None:
    """Gives Triton its own back end again, with the kernels that it had compiled."""
    os.environ.pop(VARIABLE, None)
    if issubclass(backends["amd"].compiler, WavesmithBackend):
        _register(HIPBackend)
        for owner, name, _ in CACHES:
            delattr(owner, name)


def follow_environment() -> None:
    value = os.environ.get(VARIABLE, "")
    if value.strip().lower() in OFF:
        return
    words = {word.strip() for word in value.lower().split(",")}
    if not words <= ON | {"strict", "check"}:
        raise WavesmithError(f"{VARIABLE} takes 1, 0, strict, check or strict,check, not {value!r}")
    _install(Settings(fallback="strict" not in words, check="check" in words))


def _install(settings: Settings) -> None:
    _register(WavesmithBackend.with_settings(settings))
    for owner, name, make in CACHES:
        setattr(owner, name, SeparateCache(name, settings, make))


def _register(compiler: type[HIPBackend]) -> None:
    backends["amd"] = dataclasses.replace(backends["amd"], compiler=compiler)
