"""The ROS 2 edge: the nodes, and the runtime that they run on. Nothing outside this package imports rclpy."""
