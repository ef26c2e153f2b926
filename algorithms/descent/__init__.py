"""Gradient descent, once for every learner that uses it."""
