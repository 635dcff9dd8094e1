"""Sends grades and feedback back the way that the work came. See docs/lms.md."""
