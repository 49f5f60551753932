"""Fits Nav2 and slam_toolbox to a robot and its world. Nothing here imports launch or rclpy."""
