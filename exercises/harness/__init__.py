"""Drivers, which call the code under test, and judges of what comes back. Students receive these."""
