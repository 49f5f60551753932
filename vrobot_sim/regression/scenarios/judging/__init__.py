"""Watching a run, step by step, for what its scenario expects."""
