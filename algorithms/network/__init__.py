"""Fully connected neural networks."""
