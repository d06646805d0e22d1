"""The inputs that forms are built from. Each holds one value of a Draft."""
