"""The inspectors of points, one in each file."""
