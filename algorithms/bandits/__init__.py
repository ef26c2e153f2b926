"""Multi-armed bandits: the trade-off between exploration and exploitation."""
