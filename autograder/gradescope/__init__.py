"""Builds a Gradescope autograder, and is what runs inside it. See docs/lms.md."""
