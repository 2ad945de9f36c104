"""Finding extensions, so that a new one is a file in its package and needs no entry in a list."""

import pkgutil
from importlib import import_module


def load_modules(package: str) -> None:
    """Import every module of a package. The extensions in them register themselves."""
    for module in pkgutil.iter_modules(import_module(package).__path__):
        import_module(f"{package}.{module.name}")
