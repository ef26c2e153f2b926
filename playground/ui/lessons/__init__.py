"""Playing, writing and presenting lessons."""
