# One port of a board.

uint8 IDLE=0
uint8 SERVO=1
uint8 PWM=2
uint8 DIGITAL=3

# Such as D0, V2 or ADC0.
string name

# Whether a drive or a device is wired to it.
bool wired

# How many writes have changed it since the simulation was loaded or reset.
uint64 changes

# The kind of signal that it was last sent, by anyone: one of the constants above.
uint8 signal

# The servo position that it is being sent, or 0.
float64 servo_position

# How slowly its position servo moves. 0 is the fastest.
float64 servo_speed

# The duty that it is being sent, in percent. A high level is 100.
float64 duty

# Its answer to get_digital: the level of its device, or else the level that it was sent.
bool digital

# Its answer to get_adc, from 0 to 4095.
int32 adc

# Its answer to get_ping, in whole centimetres. 0 if it has no ultrasonic sensor.
int32 ping
