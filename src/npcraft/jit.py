"""How kernels are compiled, cached and handed their data.

Kernels run without Numba's reference counting, whose atomic updates would cost more than a
decision and make threads fight over shared arrays. So a kernel never allocates: Python gives it
every array, and keeps those alive.
"""

import functools
import hashlib
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeAlias, TypeVar, cast

import numba
import numpy.typing as npt
import platformdirs
from llvmlite import ir
from numba.core import cgutils, event, types
from numba.core.caching import FunctionCache
from numba.core.runtime import rtsys
from numba.core.types.containers import BaseNamedTuple
from numba.core.typing.templates import AttributeTemplate
from numba.extending import (
    NativeValue,
    infer_getattr,
    intrinsic,
    lower_getattr_generic,
    models,
    register_model,
    unbox,
)

Array: TypeAlias = npt.NDArray[Any]
Record: TypeAlias = Any  # one row of a record array, whose fields a kernel reads as attributes
_Function = TypeVar("_Function", bound=Callable[..., Any])
_Bundle = TypeVar("_Bundle")

_OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}


def kernel(function: _Function) -> _Function:
    """Compile a function that only other kernels call."""
    return cast(_Function, numba.njit(function, no_cpython_wrapper=True, **_OPTIONS))


def inlined(function: _Function) -> _Function:
    """A `kernel` whose call would cost about as much as its work."""
    compiled = numba.njit(function, no_cpython_wrapper=True, forceinline=True, **_OPTIONS)
    return cast(_Function, compiled)


def merged(function: _Function) -> _Function:
    """A `kernel` that is pasted into its callers, for the links of a chain above much other code.

    Numba optimises all that a function calls once more for each function on the way to it.
    """
    return cast(_Function, numba.njit(function, inline="always", **_OPTIONS))


def entry(function: _Function) -> _Function:
    """Compile a function that Python calls. It is cached on disk, and lets other threads run."""
    compiled: Any = numba.njit(function, nogil=True, **_OPTIONS)
    # Numba reads the folder when it makes a cache; the user's own functions keep their setting.
    theirs, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(cache_folder())
    try:
        compiled._cache = _Cache(function)
    finally:
        numba.config.CACHE_DIR = theirs
    return cast(_Function, compiled)


class _Cache(FunctionCache):  # type: ignore[misc]
    """Numba's own first imports all that it could compile, and SciPy: 0.2 s of every start."""

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        rtsys.initialize(target_context)
        with self._guard_against_spurious_io_errors():
            return self._load_overload(sig, target_context)


def bound(function: Callable[..., Any], *fixed: Any, like: Sequence[Any]) -> Callable[..., Any]:
    """An `entry` with its first arguments fixed, for others that are exactly `like` these.

    This skips Numba's look at the type of each argument, which takes longer than a short query.
    """
    signature = tuple(map(numba.typeof, (*fixed, *like)))
    return functools.partial(cast(Any, function).compile(signature), *fixed)


@functools.cache
def cache_folder() -> Path:
    """A folder keyed on every kernel's source, since Numba does not look at what a kernel calls."""
    package = Path(__file__).parent
    sources = {Path(__file__)}
    for path in package.rglob("*.py"):
        text = path.read_text(encoding="utf-8")
        if re.search(r"^@(kernel|inlined|merged|entry)$", text, re.MULTILINE):
            imported = re.findall(r"^from npcraft\.([\w.]+) import", text, re.MULTILINE)
            sources |= {path, *(package / f"{name.replace('.', '/')}.py" for name in imported)}
    digest = hashlib.sha256(f"{numba.__version__} {numba.config.BOUNDSCHECK}".encode())
    for path in sorted(sources):
        digest.update(path.read_bytes())
    root = numba.config.CACHE_DIR or platformdirs.user_cache_dir("npcraft")
    return Path(root) / digest.hexdigest()[:16]


@contextmanager
def on_compile(announce: Callable[[], None]) -> Iterator[None]:
    """Call `announce` once if anything in the block has to be compiled."""
    once = functools.cache(announce)
    methods = {"on_start": lambda *_: once(), "on_end": lambda *_: None}
    with event.install_listener("numba:compile", type("Listener", (event.Listener,), methods)()):
        yield


def switch(functions: Sequence[Callable[..., Any]]) -> Callable[..., Any]:
    """Make the kernel `call(index, a, b)`, which runs `functions[index](a, b)` by a jump table."""
    names: dict[str, Any] = {f"case{index}": case for index, case in enumerate(functions)}
    lines = [f"    if index == {i}: return case{i}(a, b)" for i in range(1, len(functions))]
    exec("\n".join(["def call(index, a, b):", *lines, "    return case0(a, b)"]), names)
    return merged(cast(Callable[..., Any], names["call"]))


STACK_ARRAY_SIZE = 1 << 16


def _stack_array(_: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        array = context.make_array(signature.return_type)(context, builder)
        number, size = context.get_data_type(types.float64), context.get_constant(types.intp, 8)
        data = cgutils.alloca_once(builder, number, size=STACK_ARRAY_SIZE)
        shape = [context.get_constant(types.intp, STACK_ARRAY_SIZE)]
        context.populate_array(
            array, data=data, shape=shape, strides=[size], itemsize=size, meminfo=None
        )
        return array._getvalue()

    return types.float64[::1](), generate


# Uninitialised numbers that last until the kernel returns: scratch space that no thread shares.
stack_array: Callable[[], Array] = intrinsic(_stack_array)


def _call_at(_: Any, address: Any, first: Any, second: Any, number: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        address, *arrays, number = arguments
        pointers = [
            builder.bitcast(
                context.make_array(kind)(context, builder, array).data, cgutils.voidptr_t
            )
            for kind, array in zip(signature.args[1:3], arrays, strict=True)
        ]
        kind = ir.FunctionType(number.type, [cgutils.voidptr_t, cgutils.voidptr_t, number.type])
        return builder.call(builder.inttoptr(address, kind.as_pointer()), [*pointers, number])

    return types.int64(types.int64, first, second, types.int64), generate


# Calls the C function `int64 f(void*, void*, int64)` at an address, with the data of two arrays.
call_at: Callable[[int, Array, Array, int], int] = intrinsic(_call_at)


class _Reference(types.Type):
    """The address of a named tuple, with the tuple's attributes."""

    def __init__(self, bundle: Any) -> None:
        self.bundle = bundle
        super().__init__(f"ref_{bundle.instance_class.__name__}")

    @property
    def key(self) -> Any:
        return self.bundle

    def field(self, name: str) -> Any:
        field = self.bundle[self.bundle.fields.index(name)]
        return _Reference(field) if isinstance(field, BaseNamedTuple) else field


register_model(_Reference)(models.OpaqueModel)


@infer_getattr
class _ReferenceFields(AttributeTemplate):  # type: ignore[misc]
    key = _Reference

    def generic_resolve(self, reference: _Reference, name: str) -> Any:
        return reference.field(name) if name in reference.bundle.fields else None


def _read_field(context: Any, builder: Any, reference: _Reference, address: Any, name: str) -> Any:
    bundle = builder.bitcast(address, context.get_value_type(reference.bundle).as_pointer())
    field = cgutils.gep_inbounds(builder, bundle, 0, reference.bundle.fields.index(name))
    if isinstance(reference.field(name), _Reference):
        return builder.bitcast(field, cgutils.voidptr_t)
    return builder.load(field)


lower_getattr_generic(_Reference)(_read_field)


def _address_of(_: Any, bundle: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.bitcast(cgutils.alloca_once_value(builder, arguments[0]), cgutils.voidptr_t)

    return _Reference(bundle)(bundle), generate


# Numba passes a named tuple of arrays as seven words an array, on every call. An `entry` wraps
# its tuple in this, and the kernels below it pass one word.
by_reference: Callable[[_Bundle], _Bundle] = intrinsic(_address_of)


@unbox(_Reference)  # type: ignore[untyped-decorator]
def _from_python(_: Any, address: Any, unboxer: Any) -> Any:
    """Never used, but Numba caches only what Python could call."""
    return NativeValue(unboxer.pyapi.long_as_voidptr(address))


def entry_address(function: Callable[..., None], bundle: Any, *others: Any) -> int:
    """For `call_entry`, with arguments like these, of which the first goes by reference."""
    signature = (_Reference(numba.typeof(bundle)), *map(numba.typeof, others))
    cast(Any, function).compile(signature)
    compiled = cast(Any, function).overloads[signature]
    return int(compiled.library.get_pointer_to_function(compiled.fndesc.llvm_func_name))


def _call_entry(_: Any, address: Any, given: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        calls, values = context.call_conv, cgutils.unpack_tuple(builder, arguments[1])
        kind = calls.get_function_type(types.none, list(given))
        callee = builder.inttoptr(arguments[0], kind.as_pointer())
        status, _ = calls.call_function(builder, callee, types.none, list(given), values)
        with cgutils.if_unlikely(builder, status.is_error):
            calls.return_status_propagate(builder, status)
        return context.get_dummy_value()

    return types.none(types.int64, given), generate


# A plain call would compile the callee, and all below it, once more for each entry that uses it.
call_entry: Callable[[int, tuple[Any, ...]], None] = intrinsic(_call_entry)
