"""How kernels are compiled."""

from collections.abc import Callable
from functools import partial, update_wrapper, wraps
from typing import Any, TypeVar, cast

import numba
from numba.core.compiler_lock import global_compiler_lock

from vrobot_sim.kernels.cache import KernelCache
from vrobot_sim.kernels.linking import LinkOnlyCompiler

_Function = TypeVar("_Function", bound=Callable[..., Any])

# Kernels never allocate: callers pass in all memory. That lets numba drop reference counting, which would otherwise
# cost more than the work whenever one kernel hands a tuple of arrays to another. Division by zero gives inf, as in
# numpy. Fast maths stays off, so that vectorised and scalar code give the same bits.
_OPTIONS: dict[str, Any] = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
_HELPER_OPTIONS = _OPTIONS | {"no_cpython_wrapper": True, "pipeline_class": LinkOnlyCompiler}


release_python = numba.types.ExternalFunction("PyEval_SaveThread", numba.intp())
"""Lets other threads run, until `resume_python` is given what it returns. Only work that threads share does this."""
resume_python = numba.types.ExternalFunction("PyEval_RestoreThread", numba.void(numba.intp))


def _cached(function: Callable[..., Any]) -> Any:
    dispatcher = numba.njit(**_OPTIONS)(function)
    dispatcher._cache = KernelCache(function)
    return dispatcher


def kernel(function: _Function) -> _Function:
    """Compile a function that Python calls, on its first call, and keep the result on disk.

    What is kept cannot be linked into other kernels, so they are given nothing that numba could call.
    """
    return cast("_Function", update_wrapper(partial(_cached(function)), function))


def hot_kernel(function: _Function) -> _Function:
    """As `kernel`, but without numba's check of the arguments' types, which costs more than a step does.

    Every call must pass the same types as the first. With NUMBA_BOUNDSCHECK set, that is checked.
    """
    dispatcher = _cached(function)
    compiled: Callable[..., Any] | None = None

    @wraps(function)
    def call(*arguments: Any) -> Any:
        nonlocal compiled
        if compiled is None:
            with global_compiler_lock:
                compiled = compiled or _compile(dispatcher, arguments)
        return compiled(*arguments)

    return cast("_Function", call)


def _compile(dispatcher: Any, arguments: tuple[Any, ...]) -> Any:
    unchecked = dispatcher.compile(tuple(map(numba.typeof, arguments)))
    dispatcher.disable_compile()
    return dispatcher if numba.config.BOUNDSCHECK else unchecked


def helper(function: _Function) -> _Function:
    """Compile a function that only kernels call. It is cached as a part of them."""
    return cast("_Function", numba.njit(**_HELPER_OPTIONS)(function))


def inlined(function: _Function) -> _Function:
    """As `helper`, but written out in each caller. Passing the scene to a call costs more than most work does."""
    return cast("_Function", numba.njit(forceinline=True, **_HELPER_OPTIONS)(function))
