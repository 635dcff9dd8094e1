"""Declarations of Assignment 1."""
