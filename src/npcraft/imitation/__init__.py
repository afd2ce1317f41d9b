"""Data sets of facts and choices, and brains that are learnt from them."""
