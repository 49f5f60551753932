"""Long runs that must stay healthy. `python -m benchmarks.soak --help` lists them."""
