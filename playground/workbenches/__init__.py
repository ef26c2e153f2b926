"""A folder for each workbench. `playground.workbench.registry` lists them, and loads each by its name."""
