"""The By hand inspector: both scores side by side, and the numbers behind the user's."""

from collections.abc import Iterator
from itertools import islice

from algorithms.by_hand import regions
from algorithms.catalogue import create
from algorithms.core.learner import last
from playground.render.facts import Fact, fact, remark
from playground.wording import counted, number_text, percent_text, shortened
from playground.workbench.forms import Button, Dropdown, Input, Row
from playground.workbench.inspectors import Inspector, InspectorResult, OpenInspector, Pointer
from playground.workbench.session import InView
from playground.workbenches.points.by_hand import edits, grips, tool
from playground.workbenches.points.by_hand.answer import Answer, answer_in, kinds_for, usual_kind
from playground.workbenches.points.by_hand.attempt import Attempt, Kind
from playground.workbenches.points.by_hand.charts import LineSurface, hand_chart, line_surface
from playground.workbenches.points.by_hand.edits import can_start_from
from playground.workbenches.points.by_hand.measures import MOVES, scores
from playground.workbenches.points.inspectors.common import PointsInspection
from playground.workbenches.points.scene import PointsScene
from playground.workbenches.points.training import error_text

MOST_LISTED = 6  # splits
TITLES: dict[Kind, str] = {
    "line": "A line",
    "perceptron": "Perceptron",
    "splits": "Splits",
    "centres": "Centres",
    "sketch": "A sketch",
}
Opened = OpenInspector[PointsScene, None, LineSurface | None]


def inspect_by_hand(inspection: PointsInspection) -> InspectorResult:
    """Score the user's answer. The result's detail is the loss surface, if a click on it moves the line."""
    if (answer := answer_in(inspection.scene)) is None:
        kind = usual_kind(inspection.scene, inspection.active)
        return InspectorResult(facts=(remark(tool.HINTS[kind]), remark(tool.KEYS)))
    rival = inspection.model if answer.attempt.revealed else None
    mine, theirs = scores(answer, answer.model), {} if rival is None else scores(answer, rival)
    rows = [("", "you", "model"), *((name, mine[name], theirs.get(name, "?")) for name in mine)]
    if answer.attempt.kind == "perceptron":
        rows.append(("updates", f"{answer.moves:,}", "?" if rival is None else f"{inspection.number:,} more"))
    facts = list(_DETAILS.get(answer.attempt.kind, lambda _: ())(answer))
    is_updating = answer.attempt.kind == "perceptron" and rival is None
    facts.insert(len(facts) if is_updating else 0, Fact("scores", tuple(rows)))
    if rival is not None and (difference := answer.difference(rival)) is not None:
        classifies = answer.scene.task == "classification"
        name = "points classified differently" if classifies else "mean squared gap to the model"
        facts.append(fact(name, percent_text(difference) if classifies else difference))
    if rival is not None and answer.model is not None:
        entry = next(entry for entry in inspection.scene.models if entry.learner is inspection.learner)
        if not inspection.remembered("starts", lambda: can_start_from(answer, entry), answer.attempt.kind):
            facts.append(remark("This model cannot start from your answer, so it found its own."))
    if answer.scene.models[0].learner.standardize and answer.attempt.kind not in ("splits", "sketch"):
        facts.append(remark("Standardise is on, so θ and distances refer to the rescaled inputs."))
    surface = line_surface(answer, inspection.memory) if answer.attempt.kind == "line" else None
    return InspectorResult((hand_chart(answer, inspection.memory, rival),), tuple(facts), detail=surface)


def _line(answer: Answer) -> Iterator[Fact]:
    for theta in answer.thetas:
        yield from (fact("your θ", theta[:-1].squeeze()), fact("your θ₀", theta[-1]))


def _update(answer: Answer) -> Iterator[Fact]:
    if not answer.attempt.parts:
        yield remark("θ starts at 0, which makes every point a mistake. Pick any.")
        return
    (before, after), y = answer.thetas[-2:], answer.attempt.parts[-1][2]
    x = answer.data.context.inputs.apply(answer.places[-1])
    yield from (fact("x", x), fact("y", y), fact("θ before", before[:-1]), fact("θ₀ before", before[-1]))
    yield fact("y(θ·x + θ₀) before", y * (before[:-1] @ x + before[-1]) + 0.0)
    yield from (fact("θ + yx", after[:-1]), fact("θ₀ after", after[-1]))
    yield fact("y(θ·x + θ₀) now", y * (after[:-1] @ x + after[-1]))


def _splits(answer: Answer) -> Iterator[Fact]:
    if not answer.cuts:
        return
    scene, data = answer.scene, answer.data
    rows = [
        (
            f"{shortened(scene.axis_titles[cut.axis], 18)} ≤ {number_text(place[cut.axis], 3)}",
            f"{(regions.leaves_of(answer.cuts[:at], data.X) == cut.leaf).sum():,}",
            number_text(gain, 3),
        )
        for at, (cut, place, gain) in list(
            enumerate(zip(answer.cuts, answer.places, answer.gains, strict=True))
        )[-MOST_LISTED:]
    ]
    yield Fact("your splits", (("", "points", "gain"), *rows))
    if answer.attempt.revealed:
        learner = (
            create("tree", criterion=answer.criterion) if data.class_count else create("tree-regression")
        )
        step = last(islice(learner.changed(max_depth=answer.moves).run(data), answer.moves + 1))
        error = error_text(answer.error(step.model, test=False), scene.task)
        impurity = f", impurity {number_text(step.loss or 0, 3)}" if data.class_count else ""
        yield fact(
            f"a greedy tree after {counted(answer.moves, MOVES['splits'])}", f"error {error}{impurity}"
        )


_DETAILS = {"line": _line, "perceptron": _update, "splits": _splits}


def _kind(page: Opened) -> Kind | None:
    return usual_kind(page.session.scene, page.session.active)


def _begin(page: Opened, kind: Kind | None) -> None:
    if kind is not None:
        tool.apply_attempt(page.session, "Start by hand", Attempt(kind))
        page.session.take_tool(tool.TOOL.key)


def _remove_answer(page: Opened) -> None:
    page.session.take_tool("point")
    page.session.apply("Remove your answer", edits.remove_answer)


def _move_line(page: Opened, pointer: Pointer) -> None:
    attempt, surface = page.session.scene.attempt, page.detail
    if surface and attempt and attempt.kind == "line" and surface.view.holds(pointer.place):
        tool.apply_attempt(
            page.session, "Move the line", grips.with_ends(attempt, surface.ends_at(pointer.place))
        )


def _has_answer(page: Opened) -> bool:
    return page.session.scene.attempt is not None


def _applies(in_view: InView[PointsScene]) -> bool:
    is_answering = in_view.scene.attempt is not None or in_view.tool == tool.TOOL.key
    return is_answering and bool(kinds_for(in_view.scene))


_KINDS = Dropdown(
    "Kind of answer",
    lambda page: [(TITLES[kind], kind) for kind in kinds_for(page.session.scene)],
    "What you draw on the canvas",
    repeats=True,
)
BY_HAND = Inspector(
    "by_hand",
    "By hand",
    inspect_by_hand,
    tip="Your own answer, scored beside the model's.",
    applies=_applies,
    controls=[
        Row(
            [
                Input("hand_kind", _KINDS, _kind, _begin),
                Button(
                    "hand_done",
                    "Done",
                    _remove_answer,
                    "Remove your answer, and show the model",
                    enabled=_has_answer,
                ),
            ],
            shown=lambda page: not page.session.in_lesson,  # a lesson's page says what is to be placed
        ),
        Row(
            [
                Button(
                    "hand_try",
                    "Let it try",
                    lambda page: tool.let_it_try(page.session),
                    "Train the model, starting from your answer if it can (Y)",
                    primary=True,
                    enabled=_has_answer,
                ),
                Button(
                    "hand_again",
                    "Start again",
                    lambda page: _begin(page, _kind(page)),
                    "Clear your answer, and hide the model",
                ),
            ]
        ),
    ],
    click=_move_line,
    drags=True,
)
