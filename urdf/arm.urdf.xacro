<?xml version="1.0"?>
<!-- The arm of config/robots/arm.yaml, for tools that read URDF. Metres and radians; +X is forward, +Y left, +Z up.
     A link and the joint that it hangs by have the same name, as in the simulator's tf and joint_states.
     Gazebo refuses such names. For it, run: vrobot convert arm arm.urdf -->
<robot name="arm" xmlns:xacro="http://www.ros.org/wiki/xacro">
  <xacro:property name="base_height" value="0.03"/>
  <xacro:property name="turntable_height" value="0.04"/>
  <xacro:property name="upper_arm" value="0.15"/>
  <xacro:property name="forearm" value="0.12"/>
  <xacro:property name="palm" value="0.04"/>
  <xacro:property name="finger_length" value="0.05"/>
  <xacro:property name="effort" value="1000"/> <!-- URDF demands a limit, and a kinematic joint has none -->

  <xacro:macro name="paint" params="name red green blue">
    <material name="${name}">
      <color rgba="${red / 255} ${green / 255} ${blue / 255} 1"/>
    </material>
  </xacro:macro>

  <!-- A link that looks like, and collides as, one shape that stands on its joint. -->
  <xacro:macro name="solid" params="name material height *shape">
    <link name="${name}">
      <visual>
        <origin xyz="0 0 ${height / 2}" rpy="0 0 0"/>
        <geometry><xacro:insert_block name="shape"/></geometry>
        <material name="${material}"/>
      </visual>
      <collision>
        <origin xyz="0 0 ${height / 2}" rpy="0 0 0"/>
        <geometry><xacro:insert_block name="shape"/></geometry>
      </collision>
    </link>
  </xacro:macro>

  <xacro:macro name="bar" params="name material depth width height">
    <xacro:solid name="${name}" material="${material}" height="${height}">
      <box size="${depth} ${width} ${height}"/>
    </xacro:solid>
  </xacro:macro>

  <xacro:macro name="disc" params="name material radius height">
    <xacro:solid name="${name}" material="${material}" height="${height}">
      <cylinder radius="${radius}" length="${height}"/>
    </xacro:solid>
  </xacro:macro>

  <xacro:macro name="fixed" params="name parent z:=0">
    <joint name="${name}" type="fixed">
      <parent link="${parent}"/>
      <child link="${name}"/>
      <origin xyz="0 0 ${z}" rpy="0 0 0"/>
    </joint>
  </xacro:macro>

  <!-- A link with no shape. -->
  <xacro:macro name="frame" params="name parent z:=0">
    <link name="${name}"/>
    <xacro:fixed name="${name}" parent="${parent}" z="${z}"/>
  </xacro:macro>

  <xacro:macro name="servo" params="name parent z axis">
    <joint name="${name}" type="revolute">
      <parent link="${parent}"/>
      <child link="${name}"/>
      <origin xyz="0 0 ${z}" rpy="0 0 0"/>
      <axis xyz="${axis}"/>
      <limit lower="${-pi / 2}" upper="${pi / 2}" effort="${effort}" velocity="${radians(180)}"/>
    </joint>
  </xacro:macro>

  <!-- side is 1 on the left and -1 on the right. A finger closes as its joint rises. -->
  <xacro:macro name="finger" params="name side">
    <xacro:bar name="${name}" material="amber" depth="0.02" width="0.008" height="${finger_length}"/>
    <joint name="${name}" type="prismatic">
      <parent link="wrist"/>
      <child link="${name}"/>
      <origin xyz="0 ${side * 0.041} ${palm}" rpy="0 0 0"/>
      <axis xyz="0 ${-side} 0"/>
      <limit lower="0" upper="0.022" effort="${effort}" velocity="0.06"/>
    </joint>
  </xacro:macro>

  <xacro:paint name="blue" red="47" green="111" blue="237"/>
  <xacro:paint name="black" red="36" green="39" blue="44"/>
  <xacro:paint name="silver" red="201" green="206" blue="214"/>
  <xacro:paint name="amber" red="245" green="166" blue="35"/>

  <!-- The base -->
  <link name="base_footprint"/>
  <xacro:frame name="base_link" parent="base_footprint"/>

  <xacro:disc name="base" material="black" radius="0.07" height="${base_height}"/>
  <xacro:fixed name="base" parent="base_link"/>

  <!-- The arm, which points straight up with every joint at 0 -->
  <xacro:disc name="turntable" material="silver" radius="0.045" height="${turntable_height}"/>
  <xacro:servo name="turntable" parent="base" z="${base_height}" axis="0 0 1"/>

  <xacro:bar name="shoulder" material="blue" depth="0.036" width="0.044" height="${upper_arm}"/>
  <xacro:servo name="shoulder" parent="turntable" z="${turntable_height}" axis="0 1 0"/>
  <xacro:frame name="shoulder_feedback" parent="shoulder"/>

  <xacro:bar name="elbow" material="blue" depth="0.03" width="0.036" height="${forearm}"/>
  <xacro:servo name="elbow" parent="shoulder" z="${upper_arm}" axis="0 1 0"/>

  <xacro:bar name="wrist" material="silver" depth="0.026" width="0.09" height="${palm}"/>
  <xacro:servo name="wrist" parent="elbow" z="${forearm}" axis="0 1 0"/>

  <!-- The gripper -->
  <xacro:finger name="left_finger" side="1"/>
  <xacro:finger name="right_finger" side="-1"/>
  <xacro:frame name="gripper" parent="wrist" z="0.075"/>
</robot>
