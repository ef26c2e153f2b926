"""Settings declared as data: the form, the command line, files and the manual all derive from them."""

import difflib
import reprlib
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cache, partial
from typing import Annotated, Any, Literal, Self, get_args, get_origin

import numpy as np
from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from algorithms.core.refusals import plain_reason
from algorithms.formulas.formula import Formula, read_formula, read_formulas
from algorithms.formulas.parsing import FormulaError

# The bounds of settings that have no natural bound. A larger value would have the same effect.
MAX_COUNT = 10**19
MAX_NUMBER = 1e100
MAX_LISTED = 100_000

Kind = Literal[
    "number",
    "integer",
    "switch",
    "choice",
    "layers",
    "per-class",
    "terms",
    "numbers",
    "table",
    "formula",
    "formulas",
]
FORMULA_KINDS = ("formula", "formulas")  # both are stored as text; the second is a list with ";" between
SUGGESTED_NAMES = 40  # in one message


@dataclass(frozen=True)
class Setting:
    """All that is known about one setting."""

    default: Any
    label: str
    help: str
    limits: dict[str, float] = field(default_factory=dict)
    slider: tuple[float, float] | None = None  # the useful range; any legal value can still be typed
    log: bool = False
    when: Callable[[Any], bool] | None = None  # whether it has any effect, given the other settings
    restarts: bool = False  # changing it makes the weights learned so far meaningless
    unset: str | None = None  # what None means, if it is allowed
    kind: Kind = "number"
    choices: tuple[str, ...] = ()
    variables: tuple[str, ...] = ()  # the names that a formula may use
    examples: tuple[str, ...] = ()  # formulas to start from

    def formulas_in(self, text: str) -> tuple[Formula, ...]:
        """What a formula setting's text says. FormulaError gives the place of a mistake."""
        if self.kind == "formulas":
            return read_formulas(text, self.variables)
        return (read_formula(text, self.variables),)


def setting(
    default: Any,
    label: str,
    help: str,
    *,
    slider: tuple[float, float] | None = None,
    log: bool = False,
    when: Callable[[Any], bool] | None = None,
    restarts: bool = False,
    unset: str | None = None,
    kind: Kind = "number",
    variables: tuple[str, ...] = (),
    examples: tuple[str, ...] = (),
    **limits: float,
) -> Any:
    """Declare a setting. `limits` are pydantic's: ge, gt, le, lt, max_length."""
    declared = Setting(default, label, help, limits, slider, log, when, restarts, unset, kind)
    return _field(replace(declared, variables=variables, examples=examples))


def inherited(owner: type["Settings"], name: str, **changes: Any) -> Any:
    """Declare `owner`'s setting again, with another default or help text."""
    return _field(replace(owner.describe()[name], **changes))


def _field(declared: Setting) -> Any:
    limits: dict[str, Any] = declared.limits
    info = Field(declared.default, **limits)
    info.metadata.append(declared)
    if declared.kind in FORMULA_KINDS:
        info.metadata.append(AfterValidator(partial(_checked_formulas, declared)))
    return info


def _checked_formulas(declared: Setting, text: str) -> str:
    declared.formulas_in(text)
    return text


def _as_list(value: Any) -> Any:
    if isinstance(value, str):
        return [part.strip() for part in value.split(",") if part.strip()]
    return [] if value is None else np.ravel(np.array(value, dtype=object)).tolist()


def as_optional(value: Any) -> Any:
    return None if isinstance(value, str) and value.strip().lower() in ("", "none", "all", "auto") else value


Listed = BeforeValidator(_as_list)
OrNone = BeforeValidator(as_optional)
_Bounded = Field(max_length=MAX_LISTED)
Numbers = Annotated[tuple[Annotated[float, Field(ge=-MAX_NUMBER, le=MAX_NUMBER)], ...], _Bounded, Listed]
Positives = Annotated[tuple[Annotated[float, Field(ge=1e-12, le=1e12)], ...], _Bounded, Listed]
Names = Annotated[tuple[str, ...], _Bounded, Listed]
Limit = Annotated[Annotated[int, Field(ge=1, le=1_000_000)] | None, OrNone]


class Settings(BaseModel):
    """A frozen, validated group of settings."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)

    @classmethod
    def describe(cls) -> dict[str, Setting]:
        """Every setting by name, with its kind and choices read from its annotation."""
        return dict(cls._described())

    @classmethod
    @cache
    def _described(cls) -> dict[str, Setting]:
        described = {}
        for name, info in cls.model_fields.items():
            declared = next(item for item in info.metadata if isinstance(item, Setting))
            if get_origin(info.annotation) is Literal:
                declared = replace(declared, kind="choice", choices=get_args(info.annotation))
            elif (
                info.annotation is str and declared.kind not in FORMULA_KINDS
            ):  # a choice that each subclass narrows
                declared = replace(declared, kind="choice")
            elif info.annotation is bool:
                declared = replace(declared, kind="switch")
            elif info.annotation is int or (declared.unset and float not in get_args(info.annotation)):
                declared = replace(declared, kind="integer")
            described[name] = declared
        return described

    @classmethod
    def dependent_defaults(cls, values: dict[str, Any]) -> dict[str, Any]:
        """The defaults that depend on other settings, given those."""
        return {}

    @classmethod
    def checked(cls, values: dict[str, Any]) -> Self:
        """Build the settings, or raise a one-line ValueError that names the bad one."""
        for name in values:
            if name not in cls.model_fields:
                raise ValueError(f"There is no setting {name!r}. {suggestion(name, list(cls.model_fields))}")
        try:
            return cls.model_validate(cls.dependent_defaults(values) | values)
        except ValidationError as error:
            fault = error.errors()[0]
            if not fault["loc"]:  # the settings contradict each other
                raise ValueError(f"{plain_reason(fault)}.") from None
            name, in_list = str(fault["loc"][0]), isinstance(fault["loc"][-1], int)
            if isinstance(cause := fault.get("ctx", {}).get("error"), FormulaError):
                raise ValueError(f"{name}: {cause}") from None
            reason = plain_reason(fault, "each entry" if in_list else "it")
            raise ValueError(f"{name} cannot be {reprlib.repr(values.get(name))}: {reason}.") from None

    @classmethod
    def clamped(cls, values: dict[str, Any]) -> dict[str, Any]:
        """Stored settings, with those past MAX_COUNT, MAX_NUMBER or MAX_LISTED brought back to that bound.

        Format 1 allows such values. All other invalid values are left for `checked` to report.
        """
        within, described = dict(values), cls._described()
        for name in values.keys() & described.keys():
            value, limits = values[name], described[name].limits
            if isinstance(value, list | tuple):
                within[name] = value[:MAX_LISTED]
            elif type(value) in (int, float) and limits.get("le") in (MAX_COUNT, MAX_NUMBER):
                least = -MAX_NUMBER if limits.get("ge") == -MAX_NUMBER else value
                within[name] = min(max(value, least), limits["le"])
        return within

    def changed(self, **values: Any) -> Self:
        """A copy with these values changed. Settings that still have a dependent default get the new one."""
        current = self.model_dump()
        following = [
            name for name, usual in self.dependent_defaults(current).items() if current[name] == usual
        ]
        return self.checked({name: current[name] for name in current if name not in following} | values)

    def applicable(self) -> dict[str, Setting]:
        """The settings that have an effect, and their defaults, given the values of the others."""
        described = self.describe()
        for name, usual in self.dependent_defaults(self.model_dump()).items():
            described[name] = replace(described[name], default=usual)
        return {name: s for name, s in described.items() if s.when is None or s.when(self)}


def suggestion(wrong: str, known: list[str]) -> str:
    folded = {name.casefold(): name for name in known}
    if close := difflib.get_close_matches(str(wrong).casefold(), folded, n=1):
        return f"Did you mean {folded[close[0]]!r}?"
    more = f" and {len(known) - SUGGESTED_NAMES} more" if len(known) > SUGGESTED_NAMES else ""
    return f"Choose from {', '.join(known[:SUGGESTED_NAMES])}{more}."
