"""Checking, release and grading of the assignments."""
