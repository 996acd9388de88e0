"""The unoptimised code of one function, and joining it to all that it calls."""

from typing import Any

from numba.core.codegen import CPUCodeLibrary

_ATTRIBUTES: dict[str | None, tuple[str, ...]] = {"never": ("noinline",), "cold": ("noinline", "cold")}


class Fragment(CPUCodeLibrary):
    inlining: str | None = None
    symbol = ""

    def add_llvm_module(self, module: Any) -> None:
        self._final_module.link_in(module)

    def finalize(self) -> None:
        self._finalized = True

    def linked(self) -> Any:
        """A new module with this function and everything that it needs."""
        libraries, waiting = {self: None}, [self]
        while waiting:
            for library in waiting.pop()._linking_libraries:
                if library not in libraries:
                    libraries[library] = None
                    if isinstance(library, Fragment):
                        waiting.append(library)
        fragments = [library for library in libraries if isinstance(library, Fragment)]
        module = self._final_module.clone()
        for fragment in fragments[1:]:
            module.link_in(fragment._final_module, preserve=True)
        # numba's own routines are linked only if they are called, so they come last.
        for library in libraries:
            if not isinstance(library, Fragment):
                module.link_in(library._get_module_for_linking(), preserve=True)
        for fragment in fragments:
            for attribute in _ATTRIBUTES.get(fragment.inlining, ()):
                module.get_function(fragment.symbol).add_function_attribute(attribute)
        return module

    def _get_module_for_linking(self) -> Any:
        """For numba's own routines that call ours, as `sorted` does when it loops over a value."""
        module = self.linked()
        for function in module.functions:
            if not function.is_declaration and function.linkage.name == "external":
                function.linkage = "linkonce_odr"
        return module
