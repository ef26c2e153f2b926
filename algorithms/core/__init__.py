"""What every learner shares: settings, data, steps and models."""
