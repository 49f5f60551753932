"""How kernels are compiled and cached."""

import hashlib
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any, TypeVar, cast

import numba

from vrobot_sim.paths import cache_dir

_Function = TypeVar("_Function", bound=Callable[..., Any])

# Kernels never allocate: callers pass in all memory. That lets numba drop reference counting, which would otherwise
# cost more than the work whenever one kernel hands a tuple of arrays to another. Division by zero gives inf, as in
# numpy. Fast maths stays off, so that vectorised and scalar code give the same bits.
_OPTIONS: dict[str, Any] = {"_nrt": False, "error_model": "numpy"}


def _cache_folder() -> Path:
    """Return a folder named after all kernel source, since numba misses a change in a kernel of another file."""
    digest = hashlib.sha256(f"{numba.__version__} {numba.config.BOUNDSCHECK}".encode())
    for source in sorted(Path(__file__).parent.rglob("*.py")):
        digest.update(source.read_bytes())
    return cache_dir() / "kernels" / digest.hexdigest()[:16]


_CACHE_FOLDER = _cache_folder()


def kernel(function: _Function) -> _Function:
    """Compile a function that Python calls, on its first call, and keep the result on disk."""
    users_folder, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(_CACHE_FOLDER)
    try:
        return cast("_Function", numba.njit(cache=True, **_OPTIONS)(function))
    finally:
        numba.config.CACHE_DIR = users_folder


def hot_kernel(function: _Function) -> _Function:
    """As `kernel`, but without numba's check of the arguments' types, which costs more than a step does.

    Every call must pass the same types as the first. With NUMBA_BOUNDSCHECK set, that is checked.
    """
    dispatcher: Any = kernel(function)
    compiled: Callable[..., Any] | None = None

    @wraps(function)
    def call(*arguments: Any) -> Any:
        nonlocal compiled
        if compiled is None:
            compiled = dispatcher.compile(tuple(map(numba.typeof, arguments)))
            if numba.config.BOUNDSCHECK:
                dispatcher.disable_compile()
                compiled = dispatcher
        return compiled(*arguments)

    return cast("_Function", call)


def is_compiled() -> bool:
    """Return whether any kernel is on disk yet."""
    return any(_CACHE_FOLDER.glob("*/*.nbc"))


def helper(function: _Function) -> _Function:
    """Compile a function that only kernels call. It is cached as a part of them."""
    return cast("_Function", numba.njit(no_cpython_wrapper=True, no_cfunc_wrapper=True, **_OPTIONS)(function))
