"""The figures of the notebooks, one module for each topic."""
