# Every board in use, at one instant.

# The stamp is the simulated time. The frame is empty.
std_msgs/Header header

# In order of their numbers.
BoardState[] boards
