"""The command line: arguments to a Draft. No statistics."""
