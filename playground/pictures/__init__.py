"""Turning models into marks and charts that any view can draw. It runs on the workers, and imports no Qt."""
