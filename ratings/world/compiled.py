"""The one place that touches numba."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numpy.typing import NDArray

# Unsigned, so that compiled loops need not allow for Python's negative indices.
Indices = NDArray[np.uint32]

_Function = TypeVar("_Function", bound=Callable[..., Any])
_OPTIONS = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}


def kernel(function: _Function) -> _Function:
    """Compile on first use, and keep the machine code on disk if there is anywhere to write.

    A kernel calls only kernels of its own file, as numba's cache does not watch other files.
    """
    jit: Any = numba.njit
    try:
        return cast(_Function, jit(cache=True, **_OPTIONS)(function))
    except RuntimeError:
        return cast(_Function, jit(**_OPTIONS)(function))
