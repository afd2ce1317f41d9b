"""Small games of different shapes, and the searches that are compared on them."""
