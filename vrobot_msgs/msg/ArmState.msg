# An arm and its controller at one instant, in metres, radians and seconds.

# Simulated time.
float64 time

# POWER_OFF, POWER_ON, IDLE or RUNNING.
string robot_mode

# NORMAL, PROTECTIVE_STOP or SAFEGUARD_STOP.
string safety

# STOPPED, PLAYING or PAUSED.
string program_state

# The name of the loaded program, or empty.
string program

# From the base to wrist 3. The angles are not wrapped.
float64[6] joints
float64[6] joint_speeds

# The flange's position and rotation vector, and its linear and angular velocity, in the controller's base frame.
float64[6] tool_pose
float64[6] tool_speed

# The share of their top speed at which motions run, from 0 to 1.
float64 speed

# The general-purpose registers. The first is 128.
uint16[128] registers

# Bits 0 to 7 are the levels of D0 to D7.
uint32 digital_inputs

# Bits 0 to 9 are the levels of D8 to D17.
uint32 digital_outputs
