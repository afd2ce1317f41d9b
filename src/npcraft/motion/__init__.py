"""How bodies move among walls and one another."""
