# A command for one servo port. Fields left at their defaults change nothing.

# The number of the board, counted from 0.
int32 board

# The name of the port: D0 to D23, or V0 and up.
string port

# Where to go, within the servo range (1 to 180 unless the design changes it). Fractions count.
# For a continuous servo it sets the speed. 0 leaves the position as it is.
float64 position

# How slowly a position servo on a D port moves: at its top speed / (speed + 1), so 0 is the fastest.
# -1 leaves the speed as it is.
float64 speed -1

# Stop driving the servo: a position servo stays put, and a continuous one stops.
bool release
