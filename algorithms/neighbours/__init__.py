"""Methods that ask the nearest points."""
