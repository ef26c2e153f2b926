"""Running the rules that users write: a checked subset of Python, in a child process with limits.

The child imports `child`, `checker`, `subset`, `confinement`, `messages`, `variables` and `wire`. They import
nothing from `algorithms`, which keeps its start short.
"""
