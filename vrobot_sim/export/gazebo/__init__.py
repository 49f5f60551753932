"""What Gazebo needs beyond links and joints."""
