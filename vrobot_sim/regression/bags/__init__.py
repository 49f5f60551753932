"""Reading and writing rosbag2 folders."""
