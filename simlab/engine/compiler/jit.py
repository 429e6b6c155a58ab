"""Turns plain Python functions into numba functions, with everything that they call.

Rules and policies carry no decorators. Each is cloned with its globals replaced by their compiled forms, so the
original stays an ordinary function that can be read, debugged and run in Python.
"""

import builtins
import enum
import types
from typing import Any

import numpy as np
from numba.core import compiler, registry
from numba.core import types as nbtypes
from numba.core.typed_passes import NoPythonSupportedFeatureValidation, NopythonTypeInference
from numba.core.untyped_passes import TranslateByteCode

from simlab.engine import dependencies, origin, primitives
from simlab.engine.compiler import intrinsics
from simlab.engine.compiler.layouts import numba_type
from simlab.engine.compiler.link import UnlinkedLibrary
from simlab.engine.compiler.pitfalls import RefusePitfalls
from simlab.engine.compiler.recursion import GuardRecursion
from simlab.engine.compiler.stores import CheckStores
from simlab.engine.records import Record, dtype_of


class _Compiler(compiler.Compiler):
    """numba's own pipeline, with simlab's checks."""

    def define_pipelines(self) -> Any:
        pipeline = compiler.DefaultPassBuilder.define_nopython_pipeline(self.state)
        # This pass takes every attribute called `view` for NumPy's method, and would refuse `turn.view`.
        pipeline.passes = [entry for entry in pipeline.passes if entry[0] is not NoPythonSupportedFeatureValidation]
        pipeline.add_pass_after(GuardRecursion, TranslateByteCode)
        pipeline.add_pass_after(RefusePitfalls, NopythonTypeInference)
        pipeline.add_pass_after(CheckStores, TranslateByteCode)
        pipeline.finalize()
        return [pipeline]


class _UnlinkedCompiler(_Compiler):
    """The same, stopping short of machine code: `link` makes that once, for a whole kernel."""

    def compile_extra(self, function: Any) -> Any:
        context = self.state.targetctx
        self.state.flags.no_compile = True
        self.state.library = UnlinkedLibrary(context.codegen(), function.__qualname__)
        result = super().compile_extra(function)
        key = object()
        context.insert_user_function(key, result.fndesc, [result.library])
        return result._replace(entry_point=key)


def _widen(kind: Any) -> Any:
    kind = nbtypes.unliteral(kind)
    return nbtypes.int64 if isinstance(kind, nbtypes.Integer) and kind != nbtypes.uint64 else kind


class _Function(registry.CPUDispatcher):
    """A function that is compiled once for all integer arguments, and not again for each width and each literal."""

    def fold_argument_types(self, args: Any, kws: Any) -> Any:
        return super().fold_argument_types([_widen(a) for a in args], {k: _widen(v) for k, v in kws.items()})

    def get_call_template(self, args: Any, kws: Any) -> Any:
        return super().get_call_template([_widen(a) for a in args], {k: _widen(v) for k, v in kws.items()})

    def add_overload(self, result: Any) -> None:
        self.overloads[tuple(result.signature.args)] = result


_made: dict[tuple[Any, ...], _Function] = {}


class Translator:
    """Makes the numba form of functions and of the values that they name."""

    def __init__(self, fingerprints: dependencies.Fingerprints, linked: bool) -> None:
        self._pipeline = _Compiler if linked else _UnlinkedCompiler
        self._fingerprints = fingerprints

    def function(self, source: types.FunctionType, checked: bool) -> Any:
        """`checked` turns bounds checks on. A user's code always has them, and so has whatever it calls."""
        if source.__module__ == primitives.__name__:
            return getattr(intrinsics, source.__name__)
        ours = origin.is_ours(source)
        checked = checked or not ours
        code = source.__code__
        lines = (code.co_filename, code.co_firstlineno, code.co_linetable)
        key = (self._fingerprints.of(source), checked, self._pipeline, lines)
        if key in _made:
            return _made[key]
        namespace: dict[str, Any] = {"__name__": __name__, "__builtins__": builtins}
        cells = tuple(types.CellType() for _ in code.co_freevars)
        code, defaults = _without_keyword_only(source)
        clone = types.FunctionType(code, namespace, source.__name__, self._value(defaults, source, checked), cells)
        options = {
            "nopython": True,
            "boundscheck": checked,
            "_nrt": not ours,  # simlab's kernels never allocate, so they count no references
            "error_model": "python" if checked else "numpy",
            "forceinline": hasattr(source, "simlab_inline"),
            "no_cpython_wrapper": True,
            "no_cfunc_wrapper": True,
        }
        _made[key] = made = _Function(clone, targetoptions=options, pipeline_class=self._pipeline)
        namespace.update({name: self._value(v, source, checked) for name, v in dependencies.globals_of(source).items()})
        for cell, value in zip(cells, dependencies.cells_of(source), strict=True):
            cell.cell_contents = self._value(value, source, checked)
        return made

    def _value(self, value: Any, user: types.FunctionType, checked: bool, inside: tuple[Any, ...] = ()) -> Any:
        if function := dependencies.source_function(value):
            return self.function(function, checked)
        if isinstance(value, enum.IntEnum | enum.IntFlag):
            return int(value)
        if isinstance(value, tuple | list):
            items = [self._value(item, user, checked) for item in value]
            return type(value)(*items) if hasattr(value, "_fields") else tuple(items)
        if isinstance(value, type) and issubclass(value, Record):
            return numba_type(dtype_of(value))
        if isinstance(value, type) and issubclass(value, enum.IntEnum | enum.IntFlag):
            return _namespace(value.__name__, {name: int(member) for name, member in value.__members__.items()})
        if isinstance(value, types.ModuleType):
            if origin.is_library(value) or value in inside:
                return value
            used = dependencies.attributes_used(value, user).items()
            return _namespace(value.__name__, {n: self._value(v, user, checked, (*inside, value)) for n, v in used})
        if isinstance(value, np.ndarray):
            return np.array(value, order="C")  # numba may keep just its address, and the original may change
        return value if dependencies.constant_text(value) else object()


def _without_keyword_only(source: types.FunctionType) -> tuple[types.CodeType, tuple[Any, ...]]:
    """The code and its defaults, with keyword-only arguments made ordinary ones, which numba handles better."""
    code, defaults, keywords = source.__code__, source.__defaults__ or (), source.__kwdefaults__ or {}
    names = code.co_varnames[code.co_argcount :][: code.co_kwonlyargcount]
    if len(keywords) < len(names):
        return code, defaults
    plain = code.replace(co_argcount=code.co_argcount + len(names), co_kwonlyargcount=0)
    return plain, (*defaults, *(keywords[name] for name in names))


def _namespace(name: str, attributes: dict[str, Any]) -> types.ModuleType:
    """Something whose attributes numba reads as constants."""
    module = types.ModuleType(name)
    vars(module).update(attributes)
    return module


def translate(function: Any, records: tuple[type[Record], ...], checked: bool, linked: bool) -> Any:
    """numba's result for `function` over these records, returning an integer. If `linked`, numba links it too."""
    made = Translator(dependencies.Fingerprints(), linked).function(function, checked)
    arguments = tuple(numba_type(dtype_of(record)) for record in records)
    made.compile(nbtypes.int64(*arguments))
    return made.overloads[arguments]
