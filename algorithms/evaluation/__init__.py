"""Measuring how well a learner does, and how well it will generalise."""
