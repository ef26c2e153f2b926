"""The inspectors of a recommender."""
