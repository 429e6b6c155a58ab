"""Links compiled functions into one object file, and loads such files.

Left to itself, numba optimises each function together with all of its callees and makes machine code for it, so a deep
call tree is compiled many times over. Here the functions are only translated; the whole kernel is optimised once.
"""

import ctypes
from dataclasses import dataclass
from typing import Any

from llvmlite import binding as llvm
from numba.core import codegen, environment, registry
from numba.core.compiler_lock import global_compiler_lock

from simlab.errors import SimlabError

_ENVIRONMENT_PREFIX = "_ZN08NumbaEnv"
_kept_alive: list[Any] = []


class UnlinkedLibrary(codegen.JITCodeLibrary):
    """One function's code, with a note of the functions that it calls."""

    _finalized = False

    def finalize(self) -> None:
        self._finalized = True


@dataclass(frozen=True)
class ObjectFile:
    """Machine code with one entry."""

    entry: str
    code: bytes
    environments: dict[str, list[Any]]
    """The Python constants of each function, which `print` needs."""
    imports: frozenset[str]
    """The functions outside it that it calls."""
    portable: bool
    """False if it holds addresses of this process, as numba makes for a very large constant array."""


def _libraries(library: Any, found: dict[Any, None]) -> dict[Any, None]:
    if library not in found:
        found[library] = None
        if isinstance(library, UnlinkedLibrary):
            for callee in library._linking_libraries:
                _libraries(callee, found)
    return found


def _refuse_mutual_recursion(module: Any) -> None:
    if any(variable.name.startswith(codegen.RuntimeLinker.PREFIX) for variable in module.global_variables):
        raise SimlabError("Functions that call each other in a circle can't be compiled. Use a loop, or one function.")


def _imports(module: Any) -> frozenset[str]:
    """The functions outside `module` that it calls. numba's random generators are refused."""
    names = frozenset(f.name for f in module.functions if f.is_declaration and not f.name.startswith("llvm."))
    if any("random_state" in name for name in names):
        raise SimlabError(
            "`random` and `numpy.random` would give other results on every run. Draw from a stream: "
            "`below(turn.rng, n)` in a policy, or a `stream()` field of the hidden record in a game."
        )
    return names


@global_compiler_lock
def address_in_numba(result: Any) -> int:
    """The address of a compile result that numba has linked itself."""
    _refuse_mutual_recursion(result.library._final_module)
    _imports(result.library._final_module)
    _kept_alive.append(result)
    address: int = result.library.get_pointer_to_function(result.fndesc.mangled_name)
    return address


@global_compiler_lock
def link(result: Any, entry: str) -> ObjectFile:
    """The object file for one of numba's compile results."""
    generator = result.library.codegen
    combined = generator.create_library(entry)
    module = combined._final_module
    for library in _libraries(result.library, {}):
        module.link_in(
            library._final_module if isinstance(library, UnlinkedLibrary) else library._get_module_for_linking(), True
        )
    module.get_function(result.fndesc.mangled_name).name = entry
    for function in module.functions:
        if not function.is_declaration and function.name != entry and not function.name.startswith("NRT_"):
            function.linkage = "internal"
    environments = {}
    for number, variable in enumerate(module.global_variables):
        if variable.name.startswith(_ENVIRONMENT_PREFIX):
            found = environment.lookup_environment(variable.name)
            variable.name = f"{entry}_environment_{number}"
            environments[variable.name] = list(found.consts) if found else []
    portable = not any(variable.name.startswith("numba.dynamic.globals") for variable in module.global_variables)
    _refuse_mutual_recursion(module)
    # numba's own two rounds, but for its vectoriser of straight-line code, which it leaves off.
    for options in ({"opt": 0, "cost": "cheap", "loop_vectorize": False}, {"slp_vectorize": True}):
        passes, builder = generator._module_pass_manager(**options)
        passes.run(module, builder)
    outside = _imports(module)
    calls_python = any(name.startswith("Py") for name in outside)
    code = generator._tm.emit_object(module)
    return ObjectFile(entry, code, environments if calls_python else {}, outside, portable)


@global_compiler_lock
def load(file: ObjectFile) -> int:
    """Put an object file into this process, and give the address of its entry."""
    context = registry.cpu_target.target_context
    if any(name.startswith("NRT_") or not llvm.address_of_symbol(name) for name in file.imports):
        context.refresh()  # numba's allocator and the like, which take longer to load than a small run takes to play
    if "PyThread_tss_get" in file.imports:
        from simlab.engine.compiler import recursion

        recursion.install_key()
    engine = context.codegen()._engine._ee
    engine.add_object_file(llvm.ObjectFileRef.from_data(file.code))
    engine.finalize_object()
    for name, constants in file.environments.items():
        holder = environment.Environment({})
        holder.consts[:] = constants
        _kept_alive.append(holder)
        ctypes.c_void_p.from_address(engine.get_global_value_address(name)).value = id(holder)
    _kept_alive.append(file)
    address: int = engine.get_function_address(file.entry)
    return address


def machine() -> str:
    """What machine code depends on besides its source."""
    return repr(registry.cpu_target.target_context.codegen().magic_tuple())
