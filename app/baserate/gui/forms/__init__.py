"""A form for each question. Each module has its `FORM`."""
