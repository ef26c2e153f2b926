"""Descent on a typed function of x, or of x and y."""
