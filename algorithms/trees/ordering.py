"""The order in which a tree's splits are made, and then pruned."""

import heapq
from collections.abc import Iterator

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.interruption import checkpoint
from algorithms.trees.nodes import NO_CHILD, Nodes


def gains(nodes: Nodes) -> Array:
    """How much each node's split lowers count × impurity."""
    gain = nodes.cost - nodes.cost[nodes.left] - nodes.cost[np.minimum(nodes.left + 1, len(nodes.left) - 1)]
    return np.where(nodes.left == NO_CHILD, 0.0, np.maximum(gain, 0))


def best_first(nodes: Nodes) -> Array:
    """Always split the leaf that gains most. A leaf's best split does not depend on any other leaf."""
    gain, left = gains(nodes).tolist(), nodes.left.tolist()
    frontier, order = [(0.0, 0)] if left[0] != NO_CHILD else [], []
    while frontier:
        checkpoint()
        node = heapq.heappop(frontier)[1]
        order.append(node)
        for child in (left[node], left[node] + 1):
            if left[child] != NO_CHILD:
                heapq.heappush(frontier, (-gain[child], child))
    return np.array(order, np.intp)


def weakest_links(nodes: Nodes, price: float) -> Iterator[tuple[int, float, int]]:
    """Cost-complexity pruning: repeatedly remove the branch with the lowest gain per leaf, as long as that
    gain is at most `price`.

    Yields the node that becomes a leaf, the gain that is given up, and the number of leaves saved.
    """
    gain, left = gains(nodes).tolist(), nodes.left.tolist()
    extra_leaves, parent = [int(child != NO_CHILD) for child in left], [NO_CHILD] * len(left)
    for node in reversed(range(len(left))):
        checkpoint()
        for child in (left[node], left[node] + 1) if left[node] != NO_CHILD else ():
            gain[node] += gain[child]
            extra_leaves[node] += extra_leaves[child]
            parent[child] = node

    links = [(gain[node] / extra, node) for node, extra in enumerate(extra_leaves) if extra]
    heapq.heapify(links)
    while links and links[0][0] <= price:
        checkpoint()
        recorded, node = heapq.heappop(links)
        ancestors = [node]
        while parent[ancestors[-1]] != NO_CHILD:
            ancestors.append(parent[ancestors[-1]])
        if not all(extra_leaves[ancestor] for ancestor in ancestors):
            continue  # it was already removed as part of a larger branch
        if gain[node] / extra_leaves[node] > recorded:  # pruning below it has raised its gain per leaf
            heapq.heappush(links, (gain[node] / extra_leaves[node], node))
            continue
        lost, saved = gain[node], extra_leaves[node]
        for ancestor in ancestors:
            gain[ancestor], extra_leaves[ancestor] = gain[ancestor] - lost, extra_leaves[ancestor] - saved
        yield node, lost, saved
