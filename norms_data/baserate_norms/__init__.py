"""The built-in batteries and mood scales: one TOML file each, with its source."""
