"""Hold the unoptimised LLVM code of one function, and join it to the code of all that it calls."""

from typing import Any

from numba.core.codegen import CPUCodeLibrary

from simcore.jit import numba_internals

# These are LLVM's attributes for `@outline` and `@cold`. numba adds the one for `@inline` itself.
_ATTRIBUTES: dict[str | None, tuple[str, ...]] = {"never": ("noinline",), "cold": ("noinline", "cold")}


class Fragment(numba_internals.UnoptimisedLibrary, CPUCodeLibrary):
    """The code library into which numba lowers one plain function."""

    inlining: str | None = None
    """The mark that `@inline`, `@outline` or `@cold` left on the function."""
    symbol = ""
    """The function's name in the LLVM code."""

    def linked(self) -> Any:
        """Return a new LLVM module with this function and everything that it needs."""
        libraries = self._libraries_reached()
        fragments = [library for library in libraries if isinstance(library, Fragment)]
        module = numba_internals.own_module(self).clone()
        for fragment in fragments:
            if fragment is not self:
                module.link_in(numba_internals.own_module(fragment), preserve=True)
        # LLVM links one of numba's own routines only if the module already calls it, so they come last.
        for library in libraries:
            if not isinstance(library, Fragment):
                module.link_in(numba_internals.module_for_linking(library), preserve=True)
        for fragment in fragments:
            for attribute in _ATTRIBUTES.get(fragment.inlining, ()):
                module.get_function(fragment.symbol).add_function_attribute(attribute)
        return module

    def _libraries_reached(self) -> list[Any]:
        """Return this fragment and each library that it depends on, once each and in a repeatable order."""
        reached = {self: None}  # The dict serves as an ordered set.
        waiting = [self]
        while waiting:
            for library in numba_internals.dependencies(waiting.pop()):
                if library not in reached:
                    reached[library] = None
                    if isinstance(library, Fragment):  # numba's own libraries already hold what they call.
                        waiting.append(library)
        return list(reached)

    def shareable_module(self) -> Any:
        """Return the module for a routine of numba's that calls ours, as `sorted(cards)` does."""
        module = self.linked()
        for function in module.functions:
            if not function.is_declaration and function.linkage.name == "external":
                function.linkage = "linkonce_odr"  # The program may then hold the same definition twice.
        return module
