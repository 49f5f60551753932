# A loose piece in the simulation.

int64 id

# What sort of piece it is, for colour probes and grippers.
string kind

# Its shape: sphere, box or cylinder.
string type

# Its extent along its own X, Y and Z, in metres.
float64[3] size

# Red, green and blue.
uint8[3] color

# Metres from the floor's centre, and radians anticlockwise from +X.
float64 x
float64 y
float64 yaw

# The height of its centre, in metres.
float64 z

# The name of the robot that holds it. Empty if none does.
string held_by
