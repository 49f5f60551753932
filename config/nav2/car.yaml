# Added to common.yaml for a robot that steers. Its paths keep to its turning circle, and may reverse.
planner_server:
  ros__parameters:
    GridBased:
      plugin: nav2_smac_planner::SmacPlannerHybrid
      motion_model_for_search: REEDS_SHEPP
      tolerance: 0.1
      cost_penalty: 4.0
      lookup_table_size: 10.0
      smooth_path: false              # the smoother may bend a path more than the robot can

global_costmap:
  global_costmap:
    ros__parameters:
      footprint_padding: 0.08         # its nose swings wide of the path

controller_server:
  ros__parameters:
    # It cannot put its heading right once it has arrived.
    general_goal_checker: {xy_goal_tolerance: 0.15, yaw_goal_tolerance: 0.4}
    FollowPath:
      plugin: nav2_regulated_pure_pursuit_controller::RegulatedPurePursuitController
      use_velocity_scaled_lookahead_dist: true
      lookahead_time: 0.7
      use_rotate_to_heading: false
      allow_reversing: true
      use_cost_regulated_linear_velocity_scaling: false

velocity_smoother:
  ros__parameters:
    scale_velocities: true            # a command keeps its curve while the robot gathers speed
