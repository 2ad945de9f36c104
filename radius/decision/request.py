"""What a user asks of a table. Python, the command line, the page and stored scenarios share it."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field, fields, replace
from enum import Enum, auto
from typing import Any, Self

from radius.checks import InputError, assign, finite_floats, finite_number, whole_number
from radius.paper import WEIGHTS
from radius.preferences import FAMILIES
from radius.radii import METHODS
from radius.remedies import Remedy


class Kind(Enum):
    """The form of a setting's value, from which a front end knows how to ask for it."""

    SWITCH = auto()
    NUMBER = auto()
    WHOLE_NUMBER = auto()
    WORD = auto()
    FORMULA = auto()
    COLUMN = auto()
    COLUMNS = auto()
    TEXTS = auto()
    WEIGHTS = auto()
    COLUMN_BY_COLUMN = auto()
    RANGE_BY_COLUMN = auto()
    VALUES_BY_COLUMN = auto()


@dataclass(frozen=True)
class Setting:
    """What front ends need to know of a field of `Request`."""

    group: str | None
    """Which flags it belongs with, or None if the command line has no flag for it."""
    kind: Kind
    meaning: str
    choices: Collection[str] | None = None


def _setting(
    default: Any,
    group: str | None,
    kind: Kind,
    meaning: str,
    choices: Collection[str] | None = None,
) -> Any:
    metadata = {"setting": Setting(group, kind, meaning, choices)}
    if default == {}:
        return field(default_factory=dict, metadata=metadata)
    return field(default=default, metadata=metadata)


@dataclass(frozen=True)
class Request:
    """The settings of a decision. One name may stand for a list of one, and None for the default.

    The fields are part of the stored format of scenarios, so they are added and never redefined.
    """

    maximize: tuple[str, ...] = _setting((), "table", Kind.COLUMNS, "more is better here")
    minimize: tuple[str, ...] = _setting((), "table", Kind.COLUMNS, "less is better here")
    name: tuple[str, ...] = _setting((), "table", Kind.COLUMNS, "the column that names the options")
    where: dict[str, tuple[str, ...]] = _setting(
        {}, "table", Kind.VALUES_BY_COLUMN, "keep only the rows with this value"
    )
    score: str | None = _setting(
        None, "preference", Kind.FORMULA, "maximise this formula of the columns, in their own units"
    )
    preference: str = _setting(
        "linear",
        "preference",
        Kind.WORD,
        "how the weighted objectives make a score",
        choices=FAMILIES,
    )
    p: float | None = _setting(None, "preference", Kind.NUMBER, "the exponent of lp (default: 2)")
    weights: dict[str, float] | tuple[float, ...] = _setting(
        {}, "preference", Kind.WEIGHTS, "by column, or in the table's order (default: equal)"
    )
    require: tuple[str, ...] = _setting(
        (), "preference", Kind.TEXTS, 'a threshold: "COL <= X", "COL >= X" or "X <= COL <= Y"'
    )
    ranges: dict[str, tuple[float, float]] = _setting(
        {}, "table", Kind.RANGE_BY_COLUMN, "fix the two ends of a column's scale"
    )
    runs: bool = _setting(False, "table", Kind.SWITCH, "rows with one name are runs of one option")
    pair: str | None = _setting(
        None, "verdict", Kind.COLUMN, "the seed or fold that runs of different options share"
    )
    sd: dict[str, str] = _setting(
        {}, "verdict", Kind.COLUMN_BY_COLUMN, "the column with one run's standard deviation"
    )
    count: str | None = _setting(
        None, "verdict", Kind.COLUMN, "how many runs each row's means are of"
    )
    exact: tuple[str, ...] = _setting(
        (), "verdict", Kind.COLUMNS, "a column without error, such as a price"
    )
    confidence: float = _setting(0.95, "verdict", Kind.NUMBER, "how sure the verdict must be")
    indifference: float = _setting(
        0.0, "verdict", Kind.NUMBER, "a lead in score too small to matter"
    )
    sequential: bool = _setting(
        False, "verdict", Kind.SWITCH, "keep the confidence however often you ask"
    )
    sheet: str | None = _setting(None, "table", Kind.WORD, "the sheet of a workbook")
    decimal: str | None = _setting(
        None, "table", Kind.WORD, "the decimal mark, if the file leaves it open", choices=(".", ",")
    )
    encoding: str | None = _setting(
        None, "table", Kind.WORD, "such as cp1250 (default: UTF-8, UTF-16 or cp1252)"
    )
    widths: str = _setting(
        "ranges",
        "radii",
        Kind.WORD,
        "size errors by the columns' ranges, in percent of each value, or in standard errors",
        choices=("ranges", "percent", "errors"),
    )
    rho_star: float | None = _setting(
        None, "radii", Kind.NUMBER, "the winner's radius (default: the uniform radius)"
    )
    method: str = _setting("auto", "radii", Kind.WORD, "how to find the radii", choices=METHODS)
    seed: int = _setting(0, None, Kind.WHOLE_NUMBER, "for the probabilities of being best")
    named_order: tuple[str, ...] = _setting(
        (),
        None,
        Kind.COLUMNS,
        "the order in which columns were named (default: maximised ones first)",
    )

    def __post_init__(self) -> None:
        for name, setting in SETTINGS.items():
            given = getattr(self, name)
            assign(
                self, **{name: DEFAULTS[name] if given is None else _tidied(given, name, setting)}
            )
        if not 0 < self.confidence < 1:
            raise InputError(
                f"the confidence must lie between 0 and 1, such as 0.95, not {self.confidence:g}"
            )
        finite_number(self.indifference, "the indifference margin", least=0)

    def changes(self) -> dict[str, Any]:
        """Return the settings that differ from their defaults."""
        return {name: value for name, value in vars(self).items() if value != DEFAULTS[name]}

    def for_table(self, table: object) -> Self:
        """Fill in the settings of a built-in table, unless the request names columns itself."""
        if not isinstance(table, str) or self.maximize or self.minimize:
            return self
        own = _EXAMPLE_SETTINGS.get(table, {})
        if self.score is not None:
            own = {name: value for name, value in own.items() if name != "weights"}
        return replace(self, **own | self.changes())


SETTINGS: dict[str, Setting] = {each.name: each.metadata["setting"] for each in fields(Request)}
DEFAULTS: dict[str, Any] = {
    each.name: {} if callable(each.default_factory) else each.default for each in fields(Request)
}
_EXAMPLE_SETTINGS: dict[str, dict[str, Any]] = {
    "paper": {"weights": WEIGHTS},
    "compressors": {
        "maximize": "ratio",
        "minimize": ["compress_ms", "decompress_ms"],
        "runs": True,
        "pair": "round",
        "exact": "ratio",
    },
}


def _tidied(given: Any, name: str, setting: Setting) -> Any:
    """Return a value in the form that its field declares."""
    if setting.choices is not None and given not in list(setting.choices):
        raise InputError(f"there is no {name} {given!r}: choose from {', '.join(setting.choices)}")
    match setting.kind:
        case Kind.SWITCH:
            return bool(given)
        case Kind.NUMBER:
            return finite_number(given, name)
        case Kind.WHOLE_NUMBER:
            return whole_number(given, name, least=0)
        case Kind.WORD | Kind.FORMULA | Kind.COLUMN:
            return str(given)
        case Kind.COLUMNS | Kind.TEXTS:
            return _texts(given)
        case Kind.WEIGHTS if not hasattr(given, "items"):
            return tuple(finite_floats(given, name).ravel().tolist())
    if not isinstance(given, Mapping) and setting.kind is not Kind.WEIGHTS:
        raise InputError(Remedy(name), f" must be a dict whose keys are columns, not {given!r}")
    return {str(column): _entry(value, column, setting.kind) for column, value in given.items()}


def _entry(value: Any, column: str, kind: Kind) -> Any:
    """Return what a mapping holds for one column."""
    match kind:
        case Kind.WEIGHTS:
            return finite_number(value, f"the weight of {column}")
        case Kind.VALUES_BY_COLUMN:
            return _texts(value)
        case Kind.RANGE_BY_COLUMN:
            ends = finite_floats(value, f"the range of {column}")
            if ends.shape != (2,):
                raise InputError(f"the range of {column} needs two different ends")
            return tuple(ends.tolist())
    return str(value)


def _texts(given: Any) -> tuple[str, ...]:
    if isinstance(given, str) or not isinstance(given, Iterable):
        return (str(given),)
    return tuple(map(str, given))
