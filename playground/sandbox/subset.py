"""The names that a user's code may use, and the objects that it is given for them.

Every attribute name here must be harmless on every object that the code can reach, because the checker does
not know types. Never list one that reaches files, frames or raw memory, such as `tofile`, `view` or `resize`.
"""

import builtins
import math
from collections.abc import Callable
from functools import reduce
from types import SimpleNamespace
from typing import Any

import numpy as np


def _words(text: str) -> tuple[str, ...]:
    return tuple(text.split())


BUILT_INS = _words("""
    abs all any bool callable chr dict divmod enumerate filter float format frozenset int isinstance iter len
    list map max min next ord pow print range repr reversed round set slice sorted str sum tuple type zip
    ArithmeticError AssertionError Exception FloatingPointError IndexError KeyError NotImplementedError
    OverflowError RuntimeError StopIteration TypeError ValueError ZeroDivisionError
""")
MODULES = {
    "math": _words("""
        acos asin atan atan2 ceil comb copysign cos cosh degrees dist e erf exp expm1 fabs factorial floor
        fmod fsum gamma gcd hypot inf isclose isfinite isinf isnan isqrt lgamma log log10 log1p log2 nan perm
        pi pow prod radians sin sinh sqrt tan tanh tau trunc
    """),
    "numpy": _words("""
        abs absolute add all allclose amax amin any append apply_along_axis arange arccos arcsin arctan
        arctan2 arctanh argmax argmin argpartition argsort argwhere around array array_equal array_split
        asarray ascontiguousarray atleast_1d atleast_2d average bincount block bool_ broadcast_arrays
        broadcast_to c_ cbrt ceil clip column_stack concatenate convolve copy copysign corrcoef correlate cos
        cosh count_nonzero cov cross cumprod cumsum delete diag diag_indices diagflat diagonal diff digitize
        divide dot double dstack e einsum empty empty_like equal errstate exp exp2 expand_dims expm1 eye fabs
        fill_diagonal finfo flatnonzero flip fliplr flipud float32 float64 floating floor floor_divide fmax
        fmin fromiter full full_like greater greater_equal heaviside histogram hsplit hstack hypot identity
        indices inf inner insert int32 int64 int8 int_ integer interp intersect1d intp isclose isfinite isin
        isinf isnan isneginf isscalar ix_ kron less less_equal lexsort lib linalg linspace log log10 log1p
        log2 logaddexp logical_and logical_not logical_or logical_xor logspace matmul max maximum mean median
        meshgrid min minimum mod moveaxis multiply nan nan_to_num nanargmax nanargmin nanmax nanmean nanmin
        nanstd nansum ndarray ndenumerate ndim ndindex negative newaxis nonzero not_equal ones ones_like outer
        pad partition percentile pi polyfit polyval power prod ptp put_along_axis quantile r_ random ravel
        real reciprocal repeat reshape rint roll rot90 round s_ searchsorted select set_printoptions setdiff1d
        shape sign sin sinh size sort split sqrt square squeeze stack std subtract sum swapaxes take
        take_along_axis tan tanh tensordot tile trace transpose tri tril tril_indices triu triu_indices
        true_divide trunc uint8 union1d unique unravel_index vander var vdot vecdot vectorize vsplit vstack
        where zeros zeros_like
    """),
    "numpy.linalg": _words("""
        LinAlgError cholesky cond det eig eigh eigvals eigvalsh inv lstsq matrix_power matrix_rank multi_dot
        norm pinv qr slogdet solve svd
    """),
    "numpy.random": _words("""
        Generator RandomState beta binomial choice default_rng multivariate_normal normal permutation rand
        randint randn random seed shuffle standard_normal uniform
    """),
    "numpy.lib": ("stride_tricks",),
    "numpy.lib.stride_tricks": ("sliding_window_view",),
}
ATTRIBUTES = {
    "Arrays": _words("""
        T all any argmax argmin argpartition argsort astype clip conj copy cumprod cumsum diagonal dot dtype
        fill flat flatten imag item mT max mean min ndim nonzero prod ravel real repeat reshape round shape
        size sort squeeze std sum swapaxes take tolist trace transpose var
    """),
    "Lists, dictionaries and sets": _words("""
        add append clear count difference discard extend get index insert intersection items keys pop remove
        reverse setdefault union update values
    """),
    "Text": _words("endswith format join ljust lower replace rjust split startswith strip upper"),
    "Random generators": _words("""
        beta binomial choice exponential gamma integers multivariate_normal normal permutation rand randint
        randn random shuffle standard_normal uniform
    """),
    "Functions such as `np.add`": _words("accumulate at outer reduce reduceat"),
    "Results of `np.finfo` and `np.linalg`": _words("eps tiny eigenvalues eigenvectors U S Vh Q R"),
}


class _IsInstance(type):
    """Stands for a class in `isinstance` and in annotations, but makes no instances."""

    real: type

    def __instancecheck__(cls, value: object) -> bool:
        return isinstance(value, cls.real)

    def __call__(cls, *arguments: Any, **named: Any) -> None:
        raise TypeError(f"{cls.__name__} cannot be called here. Use np.array or np.random.default_rng")


def _stand_in(real: type) -> type:
    return _IsInstance(real.__name__, (), {"real": real, "__module__": real.__module__})


_NDARRAY = _stand_in(np.ndarray)  # the real class can lay an array over any memory


def _type(value: object) -> object:
    if isinstance(value, np.ndarray):
        return _NDARRAY
    is_plain = type(value) in (bool, int, float, str, list, tuple, dict, set, type(None))
    return type(value) if is_plain or isinstance(value, np.number) else repr(type(value))


class _Joiner:
    """`np.r_` and `np.c_`, without their reading of text as the names of variables."""

    def __init__(self, real: Any) -> None:
        self._real = real

    def __getitem__(self, parts: Any) -> Any:
        if isinstance(parts, str):
            raise TypeError("np.r_ and np.c_ take arrays, not text")
        return self._real[parts]


def _modules(seed: int) -> dict[str, SimpleNamespace]:
    """New stand-ins for the modules. Their random numbers follow from the seed, so a run can be repeated."""
    state = np.random.RandomState(seed % 2**32)

    def seeded(make: Callable[[Any], Any]) -> Callable[..., Any]:
        return lambda seed=None: make(state.randint(2**31 - 1) if seed is None else seed)

    special: dict[str, Any] = {
        "numpy.ndarray": _NDARRAY,
        "numpy.empty": np.zeros,  # what `empty` finds in memory would differ from run to run
        "numpy.empty_like": np.zeros_like,
        "numpy.r_": _Joiner(np.r_),
        "numpy.c_": _Joiner(np.c_),
        "numpy.random.Generator": _stand_in(np.random.Generator),
        "numpy.random.default_rng": seeded(np.random.default_rng),
        "numpy.random.RandomState": seeded(np.random.RandomState),
        "numpy.random.seed": seeded(state.seed),
    }
    modules = {name: SimpleNamespace(__all__=names) for name, names in MODULES.items()}
    special |= modules
    for path, names in MODULES.items():
        top, *inner = path.split(".")
        real = state if path == "numpy.random" else reduce(getattr, inner, np if top == "numpy" else math)
        for name in names:
            full = f"{path}.{name}"
            setattr(modules[path], name, special[full] if full in special else getattr(real, name))
    return modules


def new_namespace(seed: int, print_text: Callable[[str], None]) -> dict[str, Any]:
    """The global variables with which a user's code starts."""
    modules = _modules(seed)

    def import_module(name: str, _globals: Any = None, _locals: Any = None, names: Any = (), *_: Any) -> Any:
        # NumPy's C code also calls this, for its own modules. It ignores the result.
        return modules.get(name if names else name.partition(".")[0])

    def print_values(*values: object, sep: str = " ", end: str = "\n", flush: bool = False) -> None:
        print_text(sep.join(map(str, values)) + end)

    given = {name: getattr(builtins, name) for name in BUILT_INS}
    given |= {"__import__": import_module, "print": print_values, "type": _type}
    return {"__builtins__": given, "__name__": "rule"}
