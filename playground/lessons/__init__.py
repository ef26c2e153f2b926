"""Lessons: their pages, their files, and the challenges that the program checks. No Qt."""

LESSON_SUFFIX = ".lesson"
HAND_IN_SUFFIX = ".handin"
PROGRESS_FOLDER = "progress"  # in the user's home folder
