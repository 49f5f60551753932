"""Bags, their replay and comparison, and scenarios."""
