"""Robots, obstacles, pieces and actors as things of one sort, each with a name of its own."""
