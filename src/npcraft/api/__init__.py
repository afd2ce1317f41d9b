"""The package's public functions. They join the parts, and the command line only calls them."""
