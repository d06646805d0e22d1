"""Baserate."""
