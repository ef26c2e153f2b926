"""The canvas, its tools, and the stage that holds one canvas per model."""
