"""Makes Wavesmith the AMDGPU back end of Triton, explains its kernels, and runs them with no GPU."""

from . import _release as _release
from .errors import WavesmithError
from .launch import run, warmup
from .report import explain
from .switch import disable, enable, follow_environment
from .tensor import Tensor

__all__ = ["Tensor", "WavesmithError", "disable", "enable", "explain", "run", "warmup"]

follow_environment()
