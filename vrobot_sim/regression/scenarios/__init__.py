"""Scenarios: files that say what happens to a robot and what is expected of it, and running them as tests."""
