"""Gradient descent, shared by all the learners that use it."""
