"""The class report: one page for staff. See docs/lms.md."""
