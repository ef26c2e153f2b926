"""Lays out and draws marks, axes, legends and figures. Only the back end in `qt` needs Qt."""
