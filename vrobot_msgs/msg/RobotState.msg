# A robot in the simulation.

string name

# What the full names of its topics and services start with, such as /rover. Empty if they have no namespace.
string ros_namespace

# The number in the simulation of the board that its design calls 0.
int32 first_board

# Metres from the floor's centre, and radians anticlockwise from +X.
float64 x
float64 y
float64 yaw
