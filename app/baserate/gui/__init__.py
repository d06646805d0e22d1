"""The window: a form for each question, one worker and one report view. No statistics."""
