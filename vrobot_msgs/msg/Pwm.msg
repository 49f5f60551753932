# Sets the duty cycle of one port.

# The number of the board, counted from 0.
int32 board

# The name of the port: D0 to D23.
string port

# The share of the time for which the port is high, in percent: 0 to 100.
float64 duty
