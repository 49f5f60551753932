"""vrobot: a robot that exists only in software."""

__version__ = "0.1.0"
