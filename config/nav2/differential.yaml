# Added to common.yaml for a robot that turns on the spot, and cannot move sideways.
planner_server:
  ros__parameters:
    GridBased: {plugin: "nav2_navfn_planner::NavfnPlanner", tolerance: 0.1}

controller_server:
  ros__parameters:
    FollowPath:
      plugin: nav2_regulated_pure_pursuit_controller::RegulatedPurePursuitController
      use_velocity_scaled_lookahead_dist: true
      lookahead_time: 1.0
      rotate_to_heading_min_angle: 0.6
      use_cost_regulated_linear_velocity_scaling: false
