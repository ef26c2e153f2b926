"""The settings of every learner that lets the user choose a kernel."""

from typing import Any, Literal

from algorithms.core.arrays import Array
from algorithms.core.settings import Settings, setting
from algorithms.formulas.formula import read_formula
from algorithms.kernel.kernels import Kernel
from algorithms.kernel.typed import VARIABLES, TypedKernel, indefinite_note


class KernelSettings(Settings):
    kernel: Literal["linear", "poly", "rbf", "typed"] = setting(
        "rbf",
        "Kernel",
        "The similarity of two points: a·b, (γ a·b + c)^degree, exp(−γ‖a − b‖²), or a formula that you type.",
    )
    kernel_formula: str = setting(
        "exp(-dist)",
        "k(dot, dist)",
        "The kernel, as a formula in dot, the two points' dot product, and dist, their distance.",
        kind="formula",
        variables=VARIABLES,
        examples=(
            "exp(-dist)",
            "exp(-dist^2 / 2)",
            "1 / (1 + dist^2)",
            "(1 + dot / 10)^2",
            "exp(-2 dist) + 0.1 dot",
            "tanh(dot / 10 - 1)",
        ),
        when=lambda s: s.kernel == "typed",
    )
    gamma: float = setting(
        0.5,
        "Gamma γ",
        "The kernel's scale. With a large γ, each point affects only the area close to it.",
        gt=0,
        le=1e12,
        slider=(0.01, 100),
        log=True,
        when=lambda s: s.kernel in ("poly", "rbf"),
    )
    degree: int = setting(
        3, "Degree", "The polynomial's degree.", ge=1, le=20, slider=(1, 8), when=lambda s: s.kernel == "poly"
    )
    coef0: float = setting(
        1.0,
        "Constant c",
        "The polynomial kernel's constant: with 0 only the highest powers remain.",
        ge=-1e6,
        le=1e6,
        slider=(0, 5),
        when=lambda s: s.kernel == "poly",
    )

    @classmethod
    def dependent_defaults(cls, values: dict[str, Any]) -> dict[str, Any]:
        # Across the canvas a·b reaches 50, and a steep polynomial can need far more steps.
        return {"gamma": 0.15 if str(values.get("kernel")) == "poly" else cls.model_fields["gamma"].default}

    def chosen_kernel(self) -> Kernel:
        if self.kernel == "typed":
            return TypedKernel("typed", formula=read_formula(self.kernel_formula, VARIABLES))
        return Kernel(self.kernel, self.gamma, self.degree, self.coef0)

    def kernel_note(self, X: Array) -> str:
        """A warning if a typed kernel's matrix on these points is not positive semi-definite, or else ""."""
        return indefinite_note(self.chosen_kernel(), X) if self.kernel == "typed" else ""
