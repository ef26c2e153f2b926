"""Which settings can be swept, and over which values."""

from collections.abc import Mapping

import numpy as np

from algorithms.core.settings import Setting
from algorithms.core.tabular import TabularLearner

# A network's layers are a list, so a sweep varies these two numbers instead.
WIDTH = Setting(16, "Width", "The units in every hidden layer.", slider=(1, 64), log=True, kind="integer")
DEPTH = Setting(2, "Depth", "The number of hidden layers.", slider=(0, 6), kind="integer")


def sweepable(learner: TabularLearner) -> dict[str, Setting]:
    """The numeric settings that have an effect at present, the main ones first."""
    applicable = learner.applicable()
    found: dict[str, Setting] = {}
    for name in sorted(applicable, key=lambda name: name not in learner.main_settings):
        described = applicable[name]
        if described.kind == "layers":
            found |= {"width": WIDTH, "depth": DEPTH}
        elif described.kind in ("number", "integer") and described.slider:
            found[name] = described
    return found


def values_for(described: Setting, count: int = 12) -> list[float]:
    """About `count` rounded numbers across the setting's useful range, in ascending order."""
    assert described.slider is not None
    low, high = described.slider
    whole = described.kind == "integer"
    if whole and high - low < 1.5 * count:
        return list(range(int(low), int(high) + 1))
    spaced = np.geomspace(low, high, count) if described.log else np.linspace(low, high, count)
    short = [low, *(min(max(float(f"{value:.2g}"), low), high) for value in spaced[1:-1]), high]
    if whole and described.log and low < 3 < high:
        short.append(3)  # rounding can skip from 2 to 4
    return sorted({round(value) if whole else float(value) for value in short})


def settings_for(learner: TabularLearner, values: Mapping[str, float]) -> dict[str, object]:
    """The values as the learner's own settings, with `width` and `depth` turned into its layers."""
    settings: dict[str, object] = dict(values)
    for name, described in learner.describe().items():
        if described.kind == "layers" and values.keys() & {"width", "depth"}:
            layers = getattr(learner, name) or (WIDTH.default,)
            if "depth" in values:  # further layers repeat the last
                layers = [layers[min(layer, len(layers) - 1)] for layer in range(int(values["depth"]))]
            settings[name] = [values.get("width", units) for units in layers]
            settings.pop("width", None)
            settings.pop("depth", None)
    return settings
