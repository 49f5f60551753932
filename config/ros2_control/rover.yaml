# The controllers of urdf/rover_control.urdf.xacro, for Jazzy and Kilted.
controller_manager:
  ros__parameters:
    update_rate: 50                # the simulator's state_rate: /clock ticks no faster
    enforce_command_limits: false  # the simulator keeps the URDF's limits; the default differs between the distributions
    joint_state_broadcaster:
      type: joint_state_broadcaster/JointStateBroadcaster
    diff_drive_controller:
      type: diff_drive_controller/DiffDriveController
    head_controller:
      type: joint_trajectory_controller/JointTrajectoryController

joint_state_broadcaster:
  ros__parameters:
    use_local_topics: true         # /joint_states is the simulator's, and the hardware reads it

diff_drive_controller:
  ros__parameters:
    left_wheel_names: [left_wheel]
    right_wheel_names: [right_wheel]
    wheel_separation: 0.17
    wheel_radius: 0.04
    odom_frame_id: odom
    base_frame_id: base_footprint
    enable_odom_tf: false          # odom -> base_footprint is the simulator's
    cmd_vel_timeout: 0.5
    # Together these are within the wheels' top speed, so a curve is never bent by one wheel's limit.
    linear.x.max_velocity: 0.35
    linear.x.min_velocity: -0.35
    angular.z.max_velocity: 1.75
    angular.z.min_velocity: -1.75

head_controller:
  ros__parameters:
    joints: [pan, tilt]
    command_interfaces: [position]
    state_interfaces: [position, velocity]
    allow_partial_joints_goal: true
