"""Runs, their timelines and the threads that drive them. It does not know what a frame shows."""
