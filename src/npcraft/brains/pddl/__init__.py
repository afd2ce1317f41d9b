"""Reading PDDL, and solving it with the search that planning brains use."""
