"""The Sweep study."""
