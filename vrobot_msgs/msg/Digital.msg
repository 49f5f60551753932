# Sets one port high or low.

# The number of the board, counted from 0.
int32 board

# The name of the port: D0 to D23.
string port

# True for high, false for low.
bool high
