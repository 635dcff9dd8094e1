"""Rebuilds each released notebook around a student's answers and figures, however damaged their file is."""
