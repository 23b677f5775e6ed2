"""
Refuses another release of Triton, which may tell LLVM things that we would not pass on.

It is imported before the modules that reach into Triton, so that their imports do not fail first.
"""

import triton

from .errors import WavesmithError

RELEASE = "3.6"

if not triton.__version__.startswith(f"{RELEASE}."):
    raise WavesmithError(f"wavesmith_triton is for Triton {RELEASE}, not {triton.__version__}")
