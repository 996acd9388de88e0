"""canasta-sim as a library. Its names, and those of `simcore.api` for strategies, are the public API.

`__init__.pyi` lists them. Each is imported on first use, so that the command starts quickly.
"""

import lazy_loader

__version__ = "0.3.0"
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
