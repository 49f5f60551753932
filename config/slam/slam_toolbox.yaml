# What slam_toolbox is told for every robot, in metres and radians. It runs in its synchronous mode, which drops no scan.
# Frames, the scan's topic and all that depends on the lidar's range are fitted by vrobot_sim/navigation/fitting.py.
slam_toolbox:
  ros__parameters:
    resolution: 0.05
    map_update_interval: 2.0
    transform_publish_period: 0.05
    scan_queue_size: 5                # with 1, a scan that is ahead of its tf is lost to the next
    minimum_time_interval: 0.2
    minimum_travel_distance: 0.2
    minimum_travel_heading: 0.2
    scan_buffer_size: 20
    loop_match_minimum_chain_size: 15
    # Wheels judge distance well and heading badly. So matches are sharp, and held near the distance that was
    # rolled; otherwise a scan slides along a corridor.
    correlation_search_space_smear_deviation: 0.03
    distance_variance_penalty: 0.05
    minimum_distance_penalty: 0.3
