# The rover drives at the crate until its sonar sees it, turns away, and drives on. Noise and slip are part of the bag.
vrobot: 1
scenario:
  name: The rover turns away from the crate
  robot: rover
  world: room
  start: {position: [1000, 650]}
  seed: 7
  settings:
    robot.devices[Lidar].beams: 36
    robot.devices[Lidar].noise: 10
    robot.odometry.slip: 10
  duration: 4 s
  commands:
    - {type: servo, port: D0, position: 144}   # ports, so that a change in a wheel changes the way that it goes
    - {type: servo, port: D1, position: 36}
    - {label: turn, when: {read: distance, device: Sonar, max: 300}, type: drive, turn: 90}
    - {after: turn, when: {read: heading, min: 90, max: 120}, type: drive, forward: 300}
  expect:
    - {type: reach, position: [1400, 1050], within: 100, by: 4 s}
    - {type: clearance, min: 200}
    - {type: reading, read: button, device: Bumper, equals: false}
    - {type: golden, bag: golden/rover_turns_away}
  state_rate: 10
  record: {topics: [ground_truth, odom, scan]}
