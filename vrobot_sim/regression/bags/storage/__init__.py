"""The files of a bag: finding them, and their two formats."""
