# colcon stops at the first package.xml, so it has to be told about the package inside this one.
build:
  base-paths: [., vrobot_msgs]
list:
  base-paths: [., vrobot_msgs]
test:
  base-paths: [., vrobot_msgs]
