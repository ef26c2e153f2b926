"""Worlds that are no grid: states and arrows that the user draws."""
