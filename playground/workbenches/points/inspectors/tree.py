"""A tree's diagram, in pixels, and each node's region."""

from typing import NamedTuple

import numpy as np

from algorithms.core.arrays import Array
from algorithms.trees.model import Tree
from playground.render.boxes import LETTER_WIDTH
from playground.render.facts import Fact, fact
from playground.render.marks import Area, Chart, Dots, Label, Line, Mark, NumberRow, box, segments
from playground.render.view import View
from playground.wording import number_text, percent_text, told_apart
from playground.workbench.forms import Button, Row, Slider
from playground.workbench.inspectors import (
    Highlight,
    Inspection,
    Inspector,
    InspectorResult,
    OpenInspector,
    Pointer,
    model_is,
    option,
)
from playground.workbenches.points.pictures.points import class_dots
from playground.workbenches.points.scene import PointsScene

LEAST_GAP, LEAST_DROP, MARGIN = 15, 27, 14  # pixels between leaves, between levels, and at the edges
REACH = 18  # pixels


class TreeDiagram(NamedTuple):
    """The drawn nodes, parents first. Methods take a position in these arrays."""

    tree: Tree
    scene: PointsScene
    nodes: Array
    parents: Array  # positions; the top node's is its own
    places: Array

    def holding(self, place: Array) -> int | None:
        """The deepest drawn node whose region contains this position on the canvas."""
        lower, upper = self.tree.region(self.nodes)
        inputs = self.scene.inputs_at(place[None])[0]
        inside = np.flatnonzero(((lower < inputs) & (inputs <= upper)).all(axis=1))
        return int(inside[-1]) if len(inside) else None

    def title(self, at: int, letters: int = 12) -> str:
        node = self.nodes[at]
        if self.tree.is_split(node):
            inputs = self.scene.input_titles
            axis = told_apart(inputs, letters)[self.tree.nodes.feature[node]]
            return f"{axis} ≤ {number_text(float(self.tree.threshold(node)), 3)}"
        value = self.tree.nodes.value[node]
        if not len(self.tree.classes):
            return number_text(value[0], 3)
        label = int(self.tree.classes[self.tree.merits(value).argmax()])
        return told_apart(self.scene.class_names, letters)[label]

    def facts(self, at: int) -> tuple[Fact, ...]:
        node, nodes = self.nodes[at], self.tree.nodes
        facts = [
            fact("goes left if" if self.tree.is_split(node) else "predicts", self.title(at, 20)),
            fact("points", nodes.count[node]),
            fact("impurity", nodes.cost[node] / nodes.count[node]),
        ]
        if not len(self.tree.classes):
            return (*facts, fact("mean", nodes.value[node, 0]))
        shares = zip(self.tree.classes, nodes.value[node], strict=True)
        names = told_apart(self.scene.class_names, 12)
        rows = tuple((names[label], percent_text(share)) for label, share in shares if share)
        return (*facts, Fact("shares", rows))

    def numbers(self) -> list[NumberRow]:
        """Each drawn node, numbered from 1 at the top."""
        rows: list[NumberRow] = []
        for at, parent in enumerate(self.parents.tolist()):
            if at > 0:
                rows.append((f"node {at + 1}: parent", None, None, parent + 1))
            rows += [(f"node {at + 1}: {each.name}", None, None, each.text) for each in self.facts(at)]
        return rows

    def path_marks(self, at: int) -> list[Mark]:
        path = [at]
        while path[-1]:
            path.append(int(self.parents[path[-1]]))
        return [Line(self.places[path], "accent", 3), Dots(self.places[[at]], "accent", 21, "ring")]

    def region_marks(self, at: int, view: View) -> list[Mark]:
        low, high = np.array(view[::2]), np.array(view[1::2])
        corners = np.array([low, high])
        lower, upper = self.tree.region(self.nodes[at])
        for axis, position in enumerate(self._inputs_on_axes()):
            if position is not None:
                corners[:, axis] = lower[position], upper[position]
        middle = self.scene.inputs_at(np.clip(corners, low, high).mean(axis=0, keepdims=True))
        if self.scene.is_sliced and (
            self.scene.roles.principal or not ((lower < middle) & (middle <= upper)).all()
        ):
            return []  # the slice misses it, or cuts it in no rectangle
        outline = box(View(*np.clip(corners, low, high).T.ravel()))
        return [Area(outline, "accent", 0.2), Line(outline, "accent", 2.4)]

    def _inputs_on_axes(self) -> list[int | None]:
        scene, roles = self.scene, self.scene.roles
        if scene.table is None:
            return list(roles.inputs)
        spans = dict(zip(roles.inputs, scene.table.spans(roles.inputs), strict=True))
        return [
            spans[at].start if at in spans and scene.table.columns[at].width == 1 else None
            for at in roles.shown
        ]


class Options(NamedTuple):
    top: int = 0  # the node from which the tree is drawn
    chosen: int = 0  # a position among the drawn nodes


def inspect_tree(inspection: Inspection[PointsScene, Options]) -> InspectorResult[TreeDiagram]:
    """Draw as many levels of the tree as there is room for."""
    tree, (width, height), top = inspection.model, inspection.room, inspection.options.top
    if not isinstance(tree, Tree):
        raise ValueError("This model is not a tree.")
    leaves = tree.leaves()
    top = top if top < len(tree.nodes.left) and tree.is_split(top) else 0
    nodes, parents = _nodes_that_fit(
        tree, top, (width - 2 * MARGIN) / LEAST_GAP, (height - 2 * MARGIN) / LEAST_DROP
    )
    depths = tree.nodes.depth[nodes] - tree.nodes.depth[top]
    drop = min((height - 2 * MARGIN - 8) / max(depths.max(), 1), 64)
    places = np.column_stack(
        [MARGIN + (width - 2 * MARGIN) * _across(parents), height - MARGIN - drop * depths]
    )
    diagram = TreeDiagram(tree, inspection.scene, nodes, parents, places)

    is_split = tree.is_split(nodes)
    is_cut = is_split & ~np.isin(np.arange(len(nodes)), parents[1:])
    ends = ~is_split | is_cut
    winners = np.full(len(nodes), -1)
    if len(tree.classes):
        winners = tree.classes[tree.merits(tree.nodes.value[nodes]).argmax(axis=1)]
    marks: list[Mark] = [Line(segments(places[parents], places), "muted", 1.2, opacity=0.7)]
    marks += [
        *class_dots(places[ends], winners[ends], is_cut[ends], 11, "accent"),
        Dots(places[~ends], "muted", 7),
    ]
    for at, (x, y) in enumerate(places.tolist()):
        beside = np.abs(places[(depths == depths[at]) & (np.arange(len(nodes)) != at), 0] - x)
        text = "…" if is_cut[at] else diagram.title(at)
        if LETTER_WIDTH * len(text) + 12 * (not ends[at]) <= beside.min(initial=width):
            marks.append(
                Label(x, y, text, anchor=(0.5, -0.3 if ends[at] else 0.5), plate=not ends[at], small=True)
            )
    title = (
        f"{len(leaves):,} {'leaf' if len(leaves) == 1 else 'leaves'}, depth {tree.nodes.depth[leaves].max()}"
    )
    if is_cut.any():
        title += ". Click a hollow node to open it."
    chart = Chart(title, tuple(marks), view=View(0, width, 0, height), bare=True, numbers=diagram.numbers)
    return InspectorResult((chart,), diagram.facts(0), detail=diagram)


def _nodes_that_fit(tree: Tree, top: int, most_ends: float, most_levels: float) -> tuple[Array, Array]:
    nodes, parents, level, ends = np.array([top]), np.array([0]), np.array([0]), 1
    for _ in range(max(int(most_levels), 1)):
        opening = level[tree.is_split(nodes[level])]
        ends += len(opening)
        if not len(opening) or (ends > most_ends and len(nodes) > 1):
            break
        level = len(nodes) + np.arange(2 * len(opening))
        nodes = np.append(nodes, tree.nodes.left[nodes[opening]][:, None] + [0, 1])
        parents = np.append(parents, np.repeat(opening, 2))
    return nodes, parents


def _across(parents: Array) -> Array:
    """The horizontal position of each node, from 0 to 1.

    A node's width is proportional to the number of drawn leaves below it, and it is centred over its
    children.
    """
    count = len(parents)
    ends = np.zeros(count)
    for at in range(count - 1, -1, -1):
        ends[at] = ends[at] or 1
        ends[parents[at]] += ends[at] * (at > 0)
    starts = np.zeros(count)
    for left in range(1, count, 2):
        starts[left] = starts[parents[left]]
        starts[left + 1] = starts[left] + ends[left]
    middles = starts + ends / 2
    for left in range(count - 2, 0, -2):
        middles[parents[left]] = middles[left : left + 2].mean()
    return np.asarray(middles / ends[0])


Opened = OpenInspector[PointsScene, Options, TreeDiagram]


def _chosen(page: Opened) -> int:
    return min(page.options.chosen, len(page.detail.nodes) - 1)


def _can_open(page: Opened, at: int | None) -> bool:
    return at is not None and at > 0 and bool(page.detail.tree.is_split(page.detail.nodes[at]))


def _open(page: Opened, at: int | None) -> None:
    if at is not None and _can_open(page, at):
        page.choose(top=int(page.detail.nodes[at]), chosen=0)


def _node_at(page: Opened, pointer: Pointer) -> int | None:
    if pointer.chart is None:
        return page.detail.holding(pointer.place)
    return pointer.viewport.nearest(pointer.place, page.detail.places, REACH)


def _point(page: Opened, pointer: Pointer | None) -> Highlight:
    diagram, pointed = page.detail, None if pointer is None else _node_at(page, pointer)
    at = _chosen(page) if pointed is None else pointed
    if pointed is None and diagram.nodes[at] == 0:  # the root's region is everything
        return Highlight(facts=diagram.facts(at))
    return Highlight(
        diagram.path_marks(at), diagram.region_marks(at, page.session.viewport.view), diagram.facts(at)
    )


TREE = Inspector(
    "tree",
    "Tree",
    inspect_tree,
    applies=model_is(Tree),
    options=Options(),
    controls=[
        option(
            "tree_node",
            "chosen",
            Slider("Node", lambda page: len(page.detail.nodes) - 1, "Go through the nodes, level by level"),
        ),
        Row(
            [
                Button(
                    "open_node",
                    "Open",
                    lambda page: _open(page, _chosen(page)),
                    "Draw the tree from this node",
                    enabled=lambda page: _can_open(page, _chosen(page)),
                ),
                Button(
                    "whole_tree",
                    "Root",
                    lambda page: page.choose(top=0, chosen=0),
                    "Draw the tree from its root",
                    enabled=lambda page: page.detail.nodes[0] != 0,
                ),
            ]
        ),
    ],
    click=lambda page, pointer: _open(page, _node_at(page, pointer)),
    point=_point,
    uses_room=True,
    reset_by_edits=("top", "chosen"),
)
