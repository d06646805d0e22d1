"""The functions that Python programs call, and the drafts that they and the command line build."""
