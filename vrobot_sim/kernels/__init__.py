"""Compiled functions over flat arrays: motion, contact, rays and the rasteriser. They know no classes."""
