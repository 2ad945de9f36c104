"""How far may the estimates of several objectives be off before the best option changes?

Preference radii, Pareto fronts, regret bounds and Thompson sampling, after Durand and Gagné
(arXiv 1701.01095).

>>> import radius as rd
>>> radii = rd.preference_radii(rd.paper.problem())
>>> radii.problem.best, round(radii.rho_star, 5)
(('9',), 0.01066)
"""

from importlib import import_module
from typing import TYPE_CHECKING

__version__ = "0.2.0"

if TYPE_CHECKING:
    from radius.api import *  # noqa: F403
else:
    # The names load on first use, so that the command can take over Ctrl-C before NumPy loads.
    def __getattr__(name: str) -> object:
        api = import_module("radius.api")
        globals().update({key: getattr(api, key) for key in api.__all__}, __all__=api.__all__)
        if name not in globals():
            raise AttributeError(f"module 'radius' has no attribute {name!r}")
        return globals()[name]

    def __dir__() -> list[str]:
        return sorted({*globals(), *__getattr__("__all__")})
