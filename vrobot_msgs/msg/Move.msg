# A button of a movement panel. The robot goes on moving until the next one.

string FORWARD=forward
string REVERSE=reverse
string LEFT=left
string RIGHT=right
string STOP=stop

# One of the words above. Left and right turn on the spot.
string direction

# Metres a second for forward and reverse, radians a second for left and right. Never negative. Stop ignores it.
float64 speed
