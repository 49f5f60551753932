<?xml version="1.0"?>
<?xml-model href="http://download.ros.org/schema/package_format3.xsd" schematypens="http://www.w3.org/2001/XMLSchema"?>
<package format="3">
  <name>vrobot_sim</name>
  <version>0.1.0</version>
  <description>A kinematic robot simulator for ROS 2: one command, no GPU, repeatable bit for bit</description>
  <maintainer email="maintainers@users.noreply.vrobot.example">Vrobot maintainers</maintainer>
  <license file="LICENSE">Apache-2.0</license>

  <buildtool_depend>python3-setuptools</buildtool_depend>
  <buildtool_depend>npm</buildtool_depend>

  <exec_depend>action_msgs</exec_depend>
  <exec_depend>ament_index_python</exec_depend>
  <exec_depend>builtin_interfaces</exec_depend>
  <exec_depend>geometry_msgs</exec_depend>
  <exec_depend>launch</exec_depend>
  <exec_depend>launch_ros</exec_depend>
  <exec_depend>lifecycle_msgs</exec_depend>
  <exec_depend>nav2_msgs</exec_depend>
  <exec_depend>nav_msgs</exec_depend>
  <exec_depend>rcl_interfaces</exec_depend>
  <exec_depend>rclpy</exec_depend>
  <exec_depend>ros2launch</exec_depend>
  <exec_depend>rosgraph_msgs</exec_depend>
  <exec_depend>sensor_msgs</exec_depend>
  <exec_depend>std_msgs</exec_depend>
  <exec_depend>std_srvs</exec_depend>
  <exec_depend>tf2_msgs</exec_depend>
  <exec_depend>visualization_msgs</exec_depend>
  <exec_depend>vrobot_msgs</exec_depend>
  <exec_depend>xacro</exec_depend>

  <exec_depend>mcap-ros2-support</exec_depend> <!-- the key that brings mcap, lz4 and zstandard -->
  <exec_depend>python3-aiohttp</exec_depend>
  <exec_depend>python3-collada</exec_depend>
  <exec_depend>python3-numba</exec_depend>
  <exec_depend>python3-numpy</exec_depend>
  <exec_depend>python3-pil</exec_depend>
  <exec_depend>python3-pydantic</exec_depend>
  <exec_depend>python3-pymodbus</exec_depend>
  <exec_depend>python3-rich</exec_depend>
  <exec_depend>python3-rosbags-pip</exec_depend>
  <exec_depend>python3-ruamel.yaml</exec_depend>
  <exec_depend>python3-transforms3d</exec_depend>
  <exec_depend>python3-serial</exec_depend>
  <exec_depend>python3-trimesh-pip</exec_depend>
  <exec_depend>python3-typer</exec_depend>
  <exec_depend>python3-yaml</exec_depend>

  <test_depend>launch_testing</test_depend>
  <test_depend>simulation_interfaces</test_depend>
  <test_depend>python3-gymnasium-pip</test_depend>
  <test_depend>python3-hypothesis</test_depend>
  <test_depend>python3-jsonschema</test_depend>
  <test_depend>python3-opencv</test_depend>
  <test_depend>python3-pexpect</test_depend>
  <test_depend>python3-pytest</test_depend>
  <test_depend>python3-pytest-timeout</test_depend>
  <test_depend>python3-pytest-xdist</test_depend>
  <test_depend>python3-scipy</test_depend>
  <test_depend>python3-shapely</test_depend>
  <test_depend>python3-websockets</test_depend>
  <test_depend>python3-yourdfpy-pip</test_depend>

  <export>
    <build_type>ament_python</build_type>
  </export>
</package>
