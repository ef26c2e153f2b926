"""The widgets of the worlds workbench."""
