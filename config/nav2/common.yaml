# What Nav2 is told for every robot, in metres and radians. What is not here has Nav2's own default, or is fitted to the
# robot by vrobot_sim/navigation/fitting.py. Plugins have the names that Nav2's manual uses, so that its examples apply.
amcl:
  ros__parameters:
    set_initial_pose: true            # without a pose within 60 s, the costmaps give up for good
    update_min_d: 0.1
    update_min_a: 0.15
    max_beams: 120
    sigma_hit: 0.1
    z_hit: 0.9
    z_rand: 0.1

bt_navigator:
  ros__parameters:
    default_server_timeout: 1000      # milliseconds; on a busy machine, 20 loses goals
    default_cancel_timeout: 1000
    wait_for_service_timeout: 10000

controller_server:
  ros__parameters:
    controller_frequency: 20.0
    costmap_update_timeout: 1.0
    failure_tolerance: 2.0            # long enough for someone to walk past
    controller_plugins: [FollowPath]
    goal_checker_plugins: [general_goal_checker]
    progress_checker_plugins: [progress_checker]
    general_goal_checker: {plugin: "nav2_controller::SimpleGoalChecker", xy_goal_tolerance: 0.1, yaw_goal_tolerance: 0.15}
    progress_checker: {plugin: "nav2_controller::PoseProgressChecker", required_movement_angle: 0.5}
    FollowPath: {transform_tolerance: 4.0}    # it waits this long for a late localiser; giving up ends the goal

planner_server:
  ros__parameters:
    expected_planner_frequency: 1.0
    costmap_update_timeout: 3.0
    planner_plugins: [GridBased]

# A level lidar needs no voxels, and the voxel layer never clears at some heights.
local_costmap:
  local_costmap:
    ros__parameters:
      global_frame: odom
      rolling_window: true
      update_frequency: 10.0
      publish_frequency: 2.0
      footprint_padding: 0.02
      plugins: [obstacle_layer, inflation_layer]
      obstacle_layer: &obstacles
        plugin: nav2_costmap_2d::ObstacleLayer
        observation_sources: scan
        scan: {data_type: LaserScan, marking: true, clearing: true, inf_is_valid: true}
      inflation_layer: &inflation {plugin: "nav2_costmap_2d::InflationLayer"}

global_costmap:
  global_costmap:
    ros__parameters:
      global_frame: map
      track_unknown_space: true
      update_frequency: 2.0
      publish_frequency: 1.0
      footprint_padding: 0.04         # more than the controller needs, so that a path can be followed loosely
      plugins: [static_layer, obstacle_layer, inflation_layer]
      static_layer: {plugin: "nav2_costmap_2d::StaticLayer"}
      obstacle_layer: *obstacles
      inflation_layer: *inflation

behavior_server:
  ros__parameters:
    transform_tolerance: 0.5

velocity_smoother:
  ros__parameters:
    smoothing_frequency: 20.0
    velocity_timeout: 0.4             # the robot stops while the controller waits

collision_monitor:
  ros__parameters:
    cmd_vel_in_topic: cmd_vel_smoothed
    cmd_vel_out_topic: cmd_vel
    state_topic: collision_monitor_state
    transform_tolerance: 0.5
    base_shift_correction: false      # it would hold each command back until the next tf
    observation_sources: [scan]
    scan: {type: scan}
    polygons: [FootprintApproach]
    FootprintApproach:
      action_type: approach
      time_before_collision: 1.0
      min_points: 4
