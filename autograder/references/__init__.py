"""Turns exercise declarations and the solved library into stored references."""
