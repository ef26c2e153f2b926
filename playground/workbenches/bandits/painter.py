"""A policy's estimates for each arm, drawn to the right of the true values."""

import numpy as np

from algorithms.bandits.playing import Estimates
from algorithms.bandits.thompson import Thompson
from algorithms.bandits.ucb import UpperConfidenceBound
from algorithms.core.arrays import Array
from algorithms.core.step import Step
from playground.render.marks import Area, Arrows, Dots, Label, Line, Mark, curve, rectangles
from playground.wording import counted, number_text
from playground.workbench.painter import Curve, Drawing, Painter
from playground.workbenches.bandits.marks import HALF_WIDTH, MOST_DOTS, bells, half_violins, levels, places
from playground.workbenches.bandits.scene import BanditScene, arm_at

MOST_CURVE_POINTS = 250
COUNT_BARS = 0.09  # of the view's height


class BanditPainter(Painter[BanditScene]):
    def draw(self, step: Step[Estimates], budget: float | None) -> Drawing:
        model, xs = step.model, places(self.scene)
        if "arm-policy" not in self.switches:
            return Drawing(self._scores(model))
        known = (model.counts > 0) | (self.learner.estimation()[0] != 0)
        marks: list[Mark] = self._counts(model)
        if "arm-doubt" in self.switches:
            marks += self._uncertainty_marks(model)
        if "arm-rewards" in self.switches and model.pulls:
            pulls = np.arange(model.pulls)[-MOST_DOTS:]
            arms, rewards = model.history.first_arms[pulls], model.history.first_rewards[pulls]
            dots = curve(arms + 1.06 + 0.26 * (pulls * 0.618 % 1), rewards)
            marks += [
                Dots(dots, "muted", 6 if len(dots) < 60 else 3.5, name="rewards"),
                Dots(dots[-1:], "ink", 15, "ring"),
            ]
        estimates = levels(xs[known], model.values[known], 0, HALF_WIDTH)
        marks.append(Line(estimates, "accent", 3.5, name="estimate", front=True))
        return Drawing(marks + self._scores(model) + self._runs_note())

    def pointed(self, step: Step[Estimates] | None, place: Array) -> list[Mark]:
        scene = self.scene
        if (arm := arm_at(scene, place)) is None:
            return []
        lines = [f"Arm {arm + 1}"]
        if not scene.hidden:
            lines.append(f"true mean {number_text(scene.means[arm], 3)}")
            if scene.rewards == "gaussian":
                lines[-1] += f", spread {number_text(scene.spreads[arm], 3)}"
        if step is not None and "arm-policy" in self.switches:
            lines += self._belief_lines(step.model, arm)
        if len(own := scene.hand_rewards[np.array(scene.pulled, np.intp) == arm]):
            lines.append(f"you: {counted(len(own), 'pull')}, mean {number_text(own.mean(), 3)}")
        side = 1.08 if place[0] > self.viewport.centre[0] else -0.08
        return [Label(place[0], place[1], "\n".join(lines), anchor=(side, 1.1), plate=True)]

    def curves(self, step: Step[Estimates]) -> tuple[Curve, ...]:
        """A long run's curves are means over blocks of pulls."""
        history, size = step.model.history, 1 + step.model.pulls // MOST_CURVE_POINTS
        starts = np.arange(0, step.model.pulls, size)
        ends = np.minimum(starts + size, step.model.pulls)

        runs = self.learner.runs
        x_label = f"step (mean of {runs:,} runs)" if runs > 1 else "step"

        def blocks(values: Array) -> Array:
            return np.asarray(np.add.reduceat(values, starts) / (ends - starts))

        return (
            Curve("Reward", "Reward", x_label, ends, blocks(history.reward), x_is_step=True),
            Curve(
                "Share of best pulls",
                "Share of best pulls",
                x_label,
                ends,
                blocks(history.best_arm),
                x_is_step=True,
            ),
            Curve("Regret", "Regret", x_label, ends, history.regret[ends - 1], x_is_step=True),
        )

    def _runs_note(self) -> list[Mark]:
        view, runs = self.viewport.view, self.learner.runs
        if runs == 1 or self.scene.pulled:  # the user's score then has this place
            return []
        text = f"This is run 1 of {runs:,}."
        if self.viewport.width >= 440:
            text += " The scores and curves are means over all runs."
        x, y = np.array([view.left, view.top]) + [6, -2] * self.viewport.pixel
        return [Label(x, y, text, "muted", (0, 0), small=True)]

    def _counts(self, model: Estimates) -> list[Mark]:
        xs, view = places(self.scene), self.viewport.view
        tops = view.bottom + COUNT_BARS * view.height * model.counts / max(model.counts.max(), 1)
        marks: list[Mark] = [Area(rectangles(xs - 0.3, xs + 0.3, view.bottom, tops), "muted", 0.4, "pulls")]
        if 1 / self.viewport.pixel[0] > 7 * len(f"{model.counts.max():,.0f}"):
            marks += [
                Label(x, top, f"{n:,.0f}", "ink", (0.5, 1), small=True)
                for x, top, n in zip(xs, tops, model.counts, strict=True)
            ]
        return marks

    def _uncertainty_marks(self, model: Estimates) -> list[Mark]:
        learner, xs, view = self.learner, places(self.scene), self.viewport.view
        if isinstance(learner, UpperConfidenceBound):
            bounds, tried = learner.next_bounds(model), model.counts > 0
            tops, seen = np.minimum(bounds, view.top), bounds <= view.top
            beyond = curve(xs[~seen] + HALF_WIDTH / 2, tops[~seen] - 0.01 * view.height)
            return [
                Area(
                    rectangles(xs[tried], xs[tried] + HALF_WIDTH, model.values[tried], tops[tried]),
                    "accent",
                    0.16,
                    "upper bound",
                ),
                Line(levels(xs[seen], bounds[seen], 0, HALF_WIDTH), "accent", 1.5),
                Arrows(beyond - [0, 0.06 * view.height], beyond, "accent"),
            ]
        if not isinstance(learner, Thompson):
            return []
        first, second = learner.posterior(self.scene.arms, model.values, model.counts)
        if self.scene.rewards == "gaussian":
            return [Area(bells(xs, first, second, 1), "accent", 0.3, "posterior")]
        return [Area(half_violins(xs, *beta_densities(first, second), 1), "accent", 0.3, "posterior")]

    def _belief_lines(self, model: Estimates, arm: int) -> list[str]:
        learner, n, value = self.learner, int(model.counts[arm]), number_text(model.values[arm], 3)
        total = model.history.first_rewards[model.history.first_arms == arm].sum()
        is_average = n > 0 and learner.estimation()[1] is None
        lines = [
            f"estimate {number_text(total)} / {counted(n, 'pull')} = {value}"
            if is_average
            else f"estimate {value} after {counted(n, 'pull')}"
        ]
        if isinstance(learner, UpperConfidenceBound) and n:
            bound = number_text(learner.next_bounds(model)[arm], 3)
            lines.append(f"bound {value} + {learner.c:g} √(ln {model.pulls + 1} / {n}) = {bound}")
        if isinstance(learner, Thompson):
            a, b = (
                number_text(part[arm], 3)
                for part in learner.posterior(self.scene.arms, model.values, model.counts)
            )
            lines.append(
                f"posterior Beta({a}, {b})" if self.scene.rewards == "bernoulli" else f"posterior {a} ± {b}"
            )
        return lines

    def _scores(self, model: Estimates) -> list[Mark]:
        """The user's score beside that of the algorithm's first run, over the same number of pulls."""
        scene, view = self.scene, self.viewport.view
        if not (count := len(scene.pulled)):
            return []
        players = [("You", scene.pulled, scene.hand_rewards)]
        players.append(
            (self.learner.title, tuple(model.history.first_arms[:count]), model.history.first_rewards[:count])
        )
        lines = (
            f"{name}: {number_text(rewards.sum(), 3)} in {counted(len(arms), 'pull')}"
            + ("" if scene.hidden else f", regret {number_text(scene.regret_of(arms), 3)}")
            for name, arms, rewards in players
        )
        x, y = np.array([view.left, view.top]) + [8, -8] * self.viewport.pixel
        return [Label(x, y, "\n".join(lines), anchor=(0, 0), plate=True, small=self.viewport.shrink < 1)]


def beta_densities(a: Array, b: Array) -> tuple[Array, Array]:
    """41 probabilities around each posterior's mean, and the unnormalised density at each: (arms, 41)."""
    mean = a / (a + b)
    reach = 4 * np.sqrt(mean * (1 - mean) / (a + b + 1))
    p = np.linspace(np.clip(mean - reach, 1e-3, 0.998), np.clip(mean + reach, 2e-3, 0.999), 41, axis=1)
    logs = (a[:, None] - 1) * np.log(p) + (b[:, None] - 1) * np.log1p(-p)
    return p, np.exp(logs - logs.max(axis=1, keepdims=True))
