"""Turns a URDF or xacro file into ordinary design data. `importer` is the way in."""
