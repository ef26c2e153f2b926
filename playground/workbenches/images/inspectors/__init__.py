"""The inspectors of a convolutional network."""
