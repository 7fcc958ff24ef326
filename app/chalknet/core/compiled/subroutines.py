"""Compiles a Python function into the same module of machine code as its caller.

Numba would finish each function as a module of its own, and then again inside every caller, at twice the time.
"""

from collections.abc import Callable
from typing import Any

from numba import extending, types
from numba.core import compiler

from chalknet.core.compiled.vectors import gives, holds_packs


def subroutine(
    step: Callable[..., Any],
    source: Callable[..., Any] | None = None,
    result: Any = types.none,
    inline: bool = True,
    on_packs: Callable[..., Any] | None = None,
) -> None:
    """Where compiled code calls `step`, it runs `source`, or else `step` itself. On packs, it runs `on_packs`."""
    made: dict[object, Any] = {}

    def compile_for(context: Any, arguments: tuple[Any, ...], result: Any) -> Any:
        chosen = on_packs if on_packs and holds_packs(arguments) else source or step
        flags, library = compiler.Flags(), context.active_code_library
        flags.no_compile = flags.no_cpython_wrapper = flags.no_cfunc_wrapper = True
        flags.forceinline, flags.error_model, flags.nrt = inline, "numpy", isinstance(result, types.Array)
        function = compiler.compile_internal(
            context.typing_context, context, library, chosen, arguments, result, flags, {}
        ).fndesc
        library.get_function(function.mangled_name).linkage = "linkonce_odr"  # no copy is kept once it is inlined
        return function

    gives(step, result)

    @extending.lower_builtin(step, types.VarArg(types.Any))  # type: ignore[untyped-decorator]
    def call(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        key = context.active_code_library, signature.args
        if key not in made:
            made[key] = compile_for(context, signature.args, signature.return_type)
        return context.call_internal(builder, made[key], signature, arguments)
