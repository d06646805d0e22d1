"""Metrics, criteria, batteries and mood scales, and the built-in catalogue."""
