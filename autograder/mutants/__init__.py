"""Measures the checks by how many small, mechanical changes to the solutions they catch."""
