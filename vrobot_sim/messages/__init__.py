"""The topics of a simulation and their messages, serialised without ROS, for the nodes and for bags alike."""
