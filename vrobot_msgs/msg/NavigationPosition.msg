# Where a robot's base is. The bridge sends one after each NavigationScan.

# The stamp is the scan's. The frame is the one that the position is measured in: odom is where the robot started.
std_msgs/Header header

# Metres, and radians anticlockwise from +X.
float64 x
float64 y
float64 yaw
