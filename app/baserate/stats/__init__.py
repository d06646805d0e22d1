"""Numbers in, numbers out: one published method a file, on numpy and scipy alone."""
