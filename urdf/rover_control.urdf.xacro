<?xml version="1.0"?>
<!-- The rover, as hardware for ros2_control: see docs/ros2-control.md. -->
<robot name="rover" xmlns:xacro="http://www.ros.org/wiki/xacro">
  <xacro:include filename="rover.urdf.xacro"/>

  <!-- The plugin stores a position and a velocity for each joint, so both must be declared. Without initial values
       they are NaN until the first message, and diff_drive_controller stops at a NaN. -->
  <xacro:macro name="controlled" params="name command">
    <joint name="${name}">
      <command_interface name="${command}"/>
      <state_interface name="position"><param name="initial_value">0.0</param></state_interface>
      <state_interface name="velocity"><param name="initial_value">0.0</param></state_interface>
    </joint>
  </xacro:macro>

  <ros2_control name="vrobot" type="system">
    <hardware>
      <plugin>joint_state_topic_hardware_interface/JointStateTopicSystem</plugin>
      <param name="joint_commands_topic">joint_commands</param>
      <param name="joint_states_topic">joint_states</param>
    </hardware>
    <xacro:controlled name="left_wheel" command="velocity"/>
    <xacro:controlled name="right_wheel" command="velocity"/>
    <xacro:controlled name="pan" command="position"/>
    <xacro:controlled name="tilt" command="position"/>
  </ros2_control>

  <gazebo reference="lidar">
    <sensor name="lidar" type="gpu_lidar">
      <update_rate>10</update_rate>
      <lidar>
        <scan>
          <horizontal>
            <samples>360</samples>
            <min_angle>${-pi}</min_angle>
            <max_angle>${radians(179)}</max_angle>
          </horizontal>
        </scan>
        <range><min>0.12</min><max>12</max></range>
      </lidar>
    </sensor>
  </gazebo>
</robot>
