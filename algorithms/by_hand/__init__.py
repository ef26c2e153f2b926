"""Models that the user draws by hand, and the numbers that measure how good they are."""
