"""Kernels and the support vector machine."""
