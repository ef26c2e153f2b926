"""The workbench for typed functions of x, or of x and y."""
