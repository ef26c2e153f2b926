"""Lessons: their pages, their files, and the challenges that the program checks. No Qt."""
