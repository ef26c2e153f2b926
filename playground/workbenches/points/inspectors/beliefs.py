"""The Beliefs and Profiles inspectors, which show the small plots that a model provides."""

from typing import NamedTuple

from algorithms.core.capabilities import HasBeliefs, HasMeanBelief, HasProfiles
from playground.render.linking import ringed
from playground.render.marks import Area, Chart, Dots, Line, Mark
from playground.workbench.forms import Slider
from playground.workbench.inspectors import Inspection, Inspector, InspectorResult, model_is, option
from playground.workbenches.points.inspectors.common import PointsInspection, view_of
from playground.workbenches.points.overlays.overlay import BELIEF_TINTS
from playground.workbenches.points.pictures.profiles import profile_chart
from playground.workbenches.points.scene import PointsScene

CHARTS_AT_ONCE = 3


class Scroll(NamedTuple):
    first: int = 0  # the first chart that is shown


def inspect_profiles(inspection: Inspection[PointsScene, Scroll]) -> InspectorResult[int]:
    """Plot the model's profiles or beliefs. The result's detail is the total number of charts."""
    model, first = inspection.model, inspection.options.first
    profiles = model.profiles() if isinstance(model, HasProfiles) else []
    profiles = model.beliefs() if isinstance(model, HasBeliefs) else profiles
    charts = [
        *_joint_belief(inspection, [profile.x_label for profile in profiles]),
        *(profile_chart(profile, inspection.scene, model) for profile in profiles),
    ]
    if not charts:
        raise ValueError("There is nothing to plot for these points.")
    first = max(min(first, len(charts) - CHARTS_AT_ONCE), 0)
    is_updating = isinstance(model, HasBeliefs) and inspection.step.outcome is None
    latest = inspection.step.explain().points if is_updating else None
    on_canvas = (
        tuple(ringed(inspection.scene.places_of(latest))) if latest is not None and len(latest) == 1 else ()
    )
    return InspectorResult(tuple(charts[first : first + CHARTS_AT_ONCE]), (), on_canvas, len(charts))


def _joint_belief(inspection: PointsInspection, names: list[str]) -> list[Chart]:
    """Plot the prior and the posterior over the offset and the first weight."""
    if inspection.scene.task != "regression" or not isinstance(inspection.model, HasMeanBelief):
        return []
    beliefs = inspection.model.mean_beliefs()
    pair, ellipse = [-1, 0], view_of(inspection).ellipse
    marks: list[Mark] = []
    for role in ("prior", "posterior"):
        mean, covariance, tint = beliefs[role][0][pair], beliefs[role][1][pair][:, pair], BELIEF_TINTS[role]
        inner, outer = (ellipse(mean, covariance, deviations) for deviations in (1, 2))
        marks += [
            Area(inner, tint),
            Line(outer, tint, 1.5, role == "prior", name=role),
            Dots(mean[None], tint, 5),
        ]
    return [Chart("Together, at 1σ and 2σ", tuple(marks), names[pair[0]], names[pair[1]])]


def _inspector(key: str, title: str, kind: type) -> Inspector[PointsScene, Scroll, int]:
    slider = Slider(
        "Further plots", lambda page: page.detail - CHARTS_AT_ONCE, "Slide to see the other plots"
    )
    return Inspector(
        key,
        title,
        inspect_profiles,
        applies=model_is(kind),
        options=Scroll(),
        controls=[
            option(
                f"{key}_scroll",
                "first",
                slider,
                labelled=False,
                shown=lambda page: page.detail > CHARTS_AT_ONCE,
            )
        ],
        charts=(1,) * CHARTS_AT_ONCE,
    )


BELIEFS = _inspector("beliefs", "Beliefs", HasBeliefs)
PROFILES = _inspector("profiles", "Profiles", HasProfiles)
