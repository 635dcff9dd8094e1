"""The library that you complete, one function at a time."""
