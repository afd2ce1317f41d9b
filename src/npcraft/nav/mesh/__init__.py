"""Navigation meshes: convex polygons that cover the ground, and any-angle paths across them."""
