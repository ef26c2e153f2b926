"""Runs, their timelines and the threads that drive them. It knows steps and frames, but not what is in them."""
