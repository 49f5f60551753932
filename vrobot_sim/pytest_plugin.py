"""Fixtures for tests that use vrobot."""
