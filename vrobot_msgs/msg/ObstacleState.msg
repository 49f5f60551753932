# An obstacle in the simulation.

string name

# Its shape: box, cylinder or mesh.
string type

# Its extent along its own X, Y and Z, in metres.
float64[3] size

# Red, green and blue.
uint8[3] color

# Metres from the floor's centre, and radians anticlockwise from +X.
float64 x
float64 y
float64 yaw
