"""Controller programs that run in step with a simulation. `python/` and `c/` are the libraries that they use."""
