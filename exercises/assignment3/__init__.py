"""Declarations of Assignment 3."""
