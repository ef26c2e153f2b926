"""Read and write files of points."""
