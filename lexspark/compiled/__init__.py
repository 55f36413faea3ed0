"""The one way that a loop is compiled."""

import fcntl
import gc
import hashlib
import os
from collections.abc import Callable, Iterator
from contextlib import ExitStack, suppress
from importlib.resources import files
from importlib.resources.abc import Traversable
from pathlib import Path
from typing import Any

import numba

from lexspark.compiled.shortcuts import COMPILER, kept_signatures, without_literals

_CONFIG: Any = numba.config
_OPTIONS: dict[str, Any] = {
    "error_model": "numpy",
    "no_cfunc_wrapper": True,
    "pipeline_class": COMPILER,
}
_KERNELS: list[Any] = []


def _sources(place: Traversable) -> Iterator[bytes]:
    """Through `importlib.resources`, since under --py-files the package is inside a zip."""
    if place.is_dir():
        for child in sorted(place.iterdir(), key=lambda child: child.name):
            yield from _sources(child)
    elif place.name.endswith(".py"):
        yield place.read_bytes()


def _sources_digest() -> str:
    places = (files("lexspark") / name for name in ("compiled", "text", "scoring"))
    return hashlib.sha256(b"".join(s for place in places for s in _sources(place))).hexdigest()[:16]


# numba watches only the file that defines a kernel, and would run stale copies of what it calls.
_CACHE = Path(_CONFIG.CACHE_DIR or Path(__file__).parents[1] / "__pycache__", _sources_digest())


def last_compiled() -> float:
    """When a kernel was last compiled and kept, as `time.time()` gives it; 0 if none has been."""
    return max((index.stat().st_mtime for index in _CACHE.glob("*/*.nbi")), default=0)


def is_kept(module: str) -> bool:
    """Whether a kernel of this module has been compiled; or none can be kept here anyway."""
    return any(_CACHE.glob(f"*/{module}.*.nbi")) or not os.access(_CACHE, os.W_OK)


def kernel(function: Callable[..., Any], **options: Any) -> Any:
    """Compile on first call, and keep the machine code wherever numba can write."""
    options |= _OPTIONS | {"nogil": True}
    theirs, _CONFIG.CACHE_DIR = _CONFIG.CACHE_DIR, str(_CACHE)
    try:
        return _taking_turns(numba.njit(cache=True, **options)(function))
    except RuntimeError:  # nowhere to write, as in a read-only container
        return numba.njit(**options)(function)
    finally:
        _CONFIG.CACHE_DIR = theirs


def _taking_turns(compiled: Any) -> Any:
    """Workers that need a kernel at the same moment wait for one of them to compile it."""
    load_or_compile = compiled.compile

    def in_turn(signature: Any) -> Any:
        with ExitStack() as stack:
            with suppress(OSError):  # a file system without locks costs only time
                name = f"{compiled.__module__}.{compiled.__name__}.lock"
                lock = stack.enter_context(open(Path(compiled.stats.cache_path, name), "w"))
                fcntl.flock(lock, fcntl.LOCK_EX)
            if gc.isenabled():  # numba's many small objects would keep the collector busy
                gc.disable()
                stack.callback(gc.enable)
            return load_or_compile(signature)

    compiled.compile = in_turn
    _KERNELS.append(compiled)
    return compiled


def loop(function: Callable[..., Any]) -> Any:
    """A kernel that makes no arrays, and so is spared counting references to those it is given."""
    return kernel(function, _nrt=False)


def inline(function: Callable[..., Any]) -> Any:
    """A part of a kernel, which makes no arrays and which Python cannot call.

    LLVM copies it into each caller. numba's own inlining takes several times as long to compile.
    """
    options: dict[str, Any] = {"forceinline": True, "_nrt": False, "no_cpython_wrapper": True}
    return without_literals(numba.njit(**options, **_OPTIONS)(function))


Int = Any  # inside a kernel: a machine integer, of whichever width and sign its caller has


def kept_kernels(package: str) -> Iterator[object]:
    """Load, one at a time, the machine code that earlier runs have kept of a package."""
    for each in _KERNELS:
        if each.__module__.startswith(package):
            yield from map(each.compile, kept_signatures(each))


def start_numba() -> None:
    """Pay now for what the first call of any kernel would load."""
    from numba.core.registry import cpu_target

    cpu_target.target_context.refresh()
