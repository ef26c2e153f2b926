"""Methods that predict from the nearest training points."""
