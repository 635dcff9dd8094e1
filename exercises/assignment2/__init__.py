"""Declarations of Assignment 2."""
