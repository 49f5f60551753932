# One sweep of one lidar, seen from above and from the robot's base. Beams with no echo are left out.

# The stamp is the sweep's, and the frame is the base's.
std_msgs/Header header

# Metres from the base to each echo, along the floor.
float64[] distances

# Radians anticlockwise from the base's +X to each echo, rising from -pi to pi. As many as there are distances.
float64[] bearings

# The topic that the sweep came from, without the robot's namespace: scan, for example.
string lidar

# Where the beams began, in metres along the base's +X and +Y. The way from there to each echo is clear.
float64 lidar_x
float64 lidar_y
