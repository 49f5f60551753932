# Added to common.yaml for a robot with mecanum or omni wheels. Pure pursuit would never move it sideways.
planner_server:
  ros__parameters:
    GridBased: {plugin: "nav2_navfn_planner::NavfnPlanner", tolerance: 0.1}

controller_server:
  ros__parameters:
    FollowPath:
      plugin: nav2_mppi_controller::MPPIController
      motion_model: Omni
      model_dt: 0.05
      time_steps: 40
      batch_size: 600
      critics: [ConstraintCritic, CostCritic, GoalCritic, GoalAngleCritic, PathAlignCritic, PathFollowCritic, PathAngleCritic]
      GoalAngleCritic: {cost_weight: 5.0}
      PathAlignCritic: {offset_from_furthest: 10}
