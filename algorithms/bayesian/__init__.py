"""Conjugate priors, updated one observation at a time."""
