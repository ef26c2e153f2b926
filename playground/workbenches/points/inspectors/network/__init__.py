"""The Network inspector."""
