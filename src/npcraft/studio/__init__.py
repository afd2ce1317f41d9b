"""The studio: rooms, editing, training, paths and board games, in a browser."""

from npcraft.errors import missing_extra

with missing_extra("studio"):
    from npcraft.studio.server import Studio

__all__ = ["Studio"]
