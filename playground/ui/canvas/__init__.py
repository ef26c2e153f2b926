"""The canvas, its tools, and the area that holds one canvas per model."""
