"""Finds what is wrong on a running ROS graph. `watching` gathers the evidence, and `diagnosis` judges it."""
