"""Reading tables and matrices, case files, users' own norms, and the one safe save."""
