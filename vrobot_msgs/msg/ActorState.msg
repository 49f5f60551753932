# A person or a cart in the simulation.

string name

# person or cart.
string type

# Metres from the floor's centre, and radians anticlockwise from +X.
float64 x
float64 y
float64 yaw

# Whether something stood in its way during the last step.
bool waiting
