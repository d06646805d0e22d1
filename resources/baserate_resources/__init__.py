"""The icon and the example cases."""
