"""The scene, an immutable value that holds all the user’s work, with its samples and edits. No Qt."""
