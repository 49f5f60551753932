# One board: what its ports were sent, and what they answer.

# The number that /servo, /pwm and /digital call it by.
int32 number

# How many writes have changed its ports since the simulation was loaded or reset.
uint64 changes

# The ports that are wired to something, or that a write has changed. Any other is idle, and answers 0.
PortState[] ports
