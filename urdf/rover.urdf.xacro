<?xml version="1.0"?>
<!-- The rover of config/robots/rover.yaml, for tools that read URDF. Metres and radians; +X is forward, +Y left, +Z up.
     A link and the joint that it hangs by have the same name, as in the simulator's tf and joint_states.
     Gazebo refuses such names. For it, run: vrobot convert rover rover.urdf -->
<robot name="rover" xmlns:xacro="http://www.ros.org/wiki/xacro">
  <xacro:property name="wheel_radius" value="0.04"/>
  <xacro:property name="wheel_width" value="0.024"/>
  <xacro:property name="track" value="0.17"/>
  <xacro:property name="caster_radius" value="0.015"/>
  <xacro:property name="deck" value="0.025"/> <!-- the top of the chassis, from its centre -->
  <xacro:property name="effort" value="1000"/> <!-- URDF demands a limit, and a kinematic joint has none -->

  <xacro:macro name="paint" params="name red green blue">
    <material name="${name}">
      <color rgba="${red / 255} ${green / 255} ${blue / 255} 1"/>
    </material>
  </xacro:macro>

  <!-- A link that looks like, and collides as, one shape. -->
  <xacro:macro name="solid" params="name material xyz:='0 0 0' rpy:='0 0 0' *shape">
    <link name="${name}">
      <visual>
        <origin xyz="${xyz}" rpy="${rpy}"/>
        <geometry><xacro:insert_block name="shape"/></geometry>
        <material name="${material}"/>
      </visual>
      <collision>
        <origin xyz="${xyz}" rpy="${rpy}"/>
        <geometry><xacro:insert_block name="shape"/></geometry>
      </collision>
    </link>
  </xacro:macro>

  <xacro:macro name="fixed" params="name parent xyz:='0 0 0' rpy:='0 0 0'">
    <joint name="${name}" type="fixed">
      <parent link="${parent}"/>
      <child link="${name}"/>
      <origin xyz="${xyz}" rpy="${rpy}"/>
    </joint>
  </xacro:macro>

  <!-- A link with no shape. -->
  <xacro:macro name="frame" params="name parent xyz:='0 0 0' rpy:='0 0 0'">
    <link name="${name}"/>
    <xacro:fixed name="${name}" parent="${parent}" xyz="${xyz}" rpy="${rpy}"/>
  </xacro:macro>

  <xacro:macro name="servo" params="name parent xyz axis">
    <joint name="${name}" type="revolute">
      <parent link="${parent}"/>
      <child link="${name}"/>
      <origin xyz="${xyz}" rpy="0 0 0"/>
      <axis xyz="${axis}"/>
      <limit lower="${-pi / 2}" upper="${pi / 2}" effort="${effort}" velocity="${radians(300)}"/>
    </joint>
  </xacro:macro>

  <xacro:macro name="wheel" params="name y">
    <xacro:solid name="${name}" material="black" rpy="${pi / 2} 0 0">
      <cylinder radius="${wheel_radius}" length="${wheel_width}"/>
    </xacro:solid>
    <joint name="${name}" type="continuous">
      <parent link="chassis"/>
      <child link="${name}"/>
      <origin xyz="0 ${y} 0" rpy="0 0 0"/>
      <axis xyz="0 1 0"/>
      <limit effort="${effort}" velocity="${radians(720)}"/>
    </joint>
  </xacro:macro>

  <xacro:paint name="blue" red="47" green="111" blue="237"/>
  <xacro:paint name="black" red="36" green="39" blue="44"/>
  <xacro:paint name="silver" red="201" green="206" blue="214"/>
  <xacro:paint name="amber" red="245" green="166" blue="35"/>

  <!-- The base -->
  <link name="base_footprint"/>
  <xacro:frame name="base_link" parent="base_footprint"/>

  <xacro:solid name="chassis" material="blue"><box size="0.19 0.14 ${2 * deck}"/></xacro:solid>
  <xacro:fixed name="chassis" parent="base_link" xyz="0 0 ${wheel_radius}"/>

  <xacro:wheel name="left_wheel" y="${track / 2}"/>
  <xacro:wheel name="right_wheel" y="${-track / 2}"/>

  <xacro:solid name="caster" material="silver"><sphere radius="${caster_radius}"/></xacro:solid>
  <xacro:fixed name="caster" parent="chassis" xyz="-0.075 0 ${caster_radius - wheel_radius}"/>

  <!-- The camera, on its pan and tilt head -->
  <xacro:solid name="pan" material="silver" xyz="0 0 0.017"><cylinder radius="0.015" length="0.034"/></xacro:solid>
  <xacro:servo name="pan" parent="chassis" xyz="0.06 0 ${deck}" axis="0 0 1"/>

  <xacro:solid name="tilt" material="amber"><box size="0.03 0.05 0.026"/></xacro:solid>
  <xacro:servo name="tilt" parent="pan" xyz="0 0 0.048" axis="0 -1 0"/>

  <xacro:frame name="camera" parent="tilt" xyz="0.015 0 0"/>
  <xacro:frame name="camera_optical" parent="camera" rpy="${-pi / 2} 0 ${-pi / 2}"/>

  <!-- The lidar, on its mast -->
  <xacro:solid name="mast" material="silver" xyz="0 0 0.04"><cylinder radius="0.01" length="0.08"/></xacro:solid>
  <xacro:fixed name="mast" parent="chassis" xyz="0 0 ${deck}"/>

  <xacro:solid name="lidar_housing" material="black"><cylinder radius="0.035" length="0.03"/></xacro:solid>
  <xacro:fixed name="lidar_housing" parent="chassis" xyz="0 0 0.12"/>

  <xacro:frame name="lidar" parent="lidar_housing"/>

  <!-- The small devices -->
  <xacro:frame name="sonar" parent="pan" xyz="0.015 0 0.017"/>
  <xacro:frame name="bumper" parent="chassis" xyz="0.095 0 0"/>
  <xacro:frame name="led" parent="chassis" xyz="-0.075 0 ${deck}"/>
  <xacro:frame name="imu" parent="chassis"/>
</robot>
