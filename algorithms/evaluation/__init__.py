"""Measuring how well a learner does, and how well it will generalise.

Throughout, X is (n, d) and y is (n,): targets, or class indices that are masked where a point has no label.
Entry k of a per-class setting belongs to class k. Functions that train many models are generators, which
yield one result at a time.
"""
