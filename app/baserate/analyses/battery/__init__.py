"""What the three questions about a battery share: options, cut-offs and wording."""
