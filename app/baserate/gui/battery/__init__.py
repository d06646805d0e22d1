"""Choosing, entering and editing a battery."""
