"""Lessons, real data sets and the icon; installed as `playground.assets`."""
