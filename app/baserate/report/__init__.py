"""Reports as plain blocks, their charts, and a writer for each format."""
