"""What a scene and its runs look like as a figure. None of it needs Qt."""
