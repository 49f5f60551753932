"""A reader for each format of mesh file. They import trimesh, so they are imported only when a file is read."""
