"""The analysis core of Mobilens. `__init__.pyi` lists its public names; docs/python.md shows them at work.

They load on first use, so that a command does not wait for libraries that it never calls.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
