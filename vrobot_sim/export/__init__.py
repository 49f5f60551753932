"""Designs as files for other programs."""
