"""Fail if modules import each other in a circle, whether for running or only for type checking."""

from graphlib import TopologicalSorter

import grimp

graph = grimp.build_graph("algorithms", "playground", cache_dir=None)
TopologicalSorter(
    {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
).prepare()
