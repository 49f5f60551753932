"""A ROS graph for one test: what the fixture `vrobot_graph` is made of."""
