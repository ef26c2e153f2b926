"""Typed formulas: reading, evaluating, differentiating and writing them."""
