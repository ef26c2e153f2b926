"""The inspectors: pages of the drawer that look inside the step in view."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QWidget

from algorithms.core.capabilities import HasBeliefs, HasProfiles
from algorithms.core.step import Step
from algorithms.network.model import Network
from algorithms.trees.model import Tree
from playground.pictures.inspectors.features import has_spaces
from playground.pictures.inspectors.margins import has_margins
from playground.pictures.inspectors.weights import has_surface
from playground.ui.inspectors.features import FeaturesPage
from playground.ui.inspectors.margins import MarginsPage
from playground.ui.inspectors.network import NetworkPage
from playground.ui.inspectors.profiles import ProfilesPage
from playground.ui.inspectors.scores import ScoresPage
from playground.ui.inspectors.step import StepPage
from playground.ui.inspectors.tree import TreePage
from playground.ui.inspectors.weights import WeightsPage
from playground.ui.panels.drawer import Drawer
from playground.ui.workspace import Workspace


def install(workspace: Workspace, drawer: Drawer) -> None:
    def add(key: str, title: str, make: Callable[[Workspace], QWidget], fits: Callable[[Step], bool]) -> None:
        def applies() -> bool:
            frame = workspace.conductor.frame()
            return frame is not None and frame.step is not None and fits(frame.step)

        drawer.add_page(key, title, partial(make, workspace), applies)

    add("step", "This step", StepPage, lambda step: True)
    add("network", "Network", NetworkPage, lambda step: isinstance(step.model, Network))
    add("tree", "Tree", TreePage, lambda step: isinstance(step.model, Tree))
    add(
        "beliefs",
        "Beliefs",
        partial(ProfilesPage, key="beliefs"),
        lambda step: isinstance(step.model, HasBeliefs),
    )
    add(
        "profiles",
        "Profiles",
        partial(ProfilesPage, key="profiles"),
        lambda step: isinstance(step.model, HasProfiles),
    )
    add("weights", "Weights", WeightsPage, has_surface)
    add("features", "Features", FeaturesPage, lambda step: has_spaces(step.model))
    add("losses", "Losses", MarginsPage, lambda step: has_margins(step.model))
    add("scores", "Scores", ScoresPage, lambda step: workspace.document.scene.task != "unsupervised")
