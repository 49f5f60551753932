"""Measures the launch files with the real Nav2 and slam_toolbox. `python -m benchmarks.navigation --help` says how."""
