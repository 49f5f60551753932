"""Scenarios that have a program under test, and so need a ROS graph."""
