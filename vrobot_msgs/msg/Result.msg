# How a service call went: a code for programs, and a sentence for people.
# Unless the code is OK, nothing was changed, and the other fields of the response mean nothing.

uint8 OK=0
# No robot, part, device, obstacle, piece or actor has that name or id.
uint8 UNKNOWN_NAME=1
# The part or device exists, but this command is not for its type.
uint8 WRONG_TYPE=2
# The design cannot be found or read, or has a mistake.
uint8 BAD_DESIGN=3
# It cannot be done: a number is not finite, a place is inside something, a name is taken, and so on.
uint8 REFUSED=4
# The simulator is ending.
uint8 SHUTTING_DOWN=5

# Later versions may add codes. Any but OK is a failure.
uint8 code

# The cause, and the valid names if there are any. If the code is OK it is empty, or a warning: a value was clamped, say.
string message
