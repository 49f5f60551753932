# Bare numbers are millimetres and degrees. +X is forward, +Y left and +Z up.
vrobot: 1
robot:
  name: mecanum
  footprint:
    - [170, 160]
    - [-170, 160]
    - [-170, -160]
    - [170, -160]
  parts:
    - {name: Chassis, joint: {position: [0, 0, 48]}, shape: {type: box, size: [320, 230, 60], color: '#2e9e5b'}}
    - name: Front Left
      parent: Chassis
      joint: {type: continuous, position: [115, 140, 0], axis: +y, top_speed: 200 rpm}
      shape: {type: cylinder, diameter: 96, length: 38, rotation: [90, 0, 0], color: '#24272c'}
      drive: {type: pwm_motor, port: D0, direction_port: D4}
      wheel: {type: mecanum}
    - name: Front Right
      joint: {type: continuous, position: [115, -140, 0], axis: +y, top_speed: 200 rpm}
      drive: {type: pwm_motor, port: D1, direction_port: D5}
      parent: Chassis
      shape: {type: cylinder, diameter: 96, length: 38, rotation: [90, 0, 0], color: '#24272c'}
      wheel: {type: mecanum}
    - name: Rear Left
      joint: {type: continuous, position: [-115, 140, 0], axis: +y, top_speed: 200 rpm}
      drive: {type: pwm_motor, port: D2, direction_port: D6}
      parent: Chassis
      shape: {type: cylinder, diameter: 96, length: 38, rotation: [90, 0, 0], color: '#24272c'}
      wheel: {type: mecanum}
    - name: Rear Right
      joint: {type: continuous, position: [-115, -140, 0], axis: +y, top_speed: 200 rpm}
      drive: {type: pwm_motor, port: D3, direction_port: D7}
      parent: Chassis
      shape: {type: cylinder, diameter: 96, length: 38, rotation: [90, 0, 0], color: '#24272c'}
      wheel: {type: mecanum}
    - name: Roller
      parent: Chassis
      joint: {type: continuous, position: [150, 0, 45], axis: -y, top_speed: 720}
      shape: {type: cylinder, diameter: 36, length: 160, rotation: [90, 0, 0], color: '#f5a623'}
      drive: {type: continuous_servo, port: D8}
    - name: Lidar Tower
      parent: Chassis
      joint: {position: [0, 0, 112]}
      shape: {type: cylinder, diameter: 70, length: 100, offset: [0, 0, -32], color: '#24272c'}
  devices:
    - {name: Intake, type: intake, position: [210, 0, 30], size: [40, 120, 60], port: D8}
    - name: Probe
      type: color_probe
      position: [170, 0, 30]
      gripper: Intake
      ambient: [900, 1100, 800]
      colors: {red: [5200, 1900, 1100], blue: [1000, 2300, 5600]}
    - {name: Range, type: range_finder, position: [170, 0, 30], max_range: 4 m, no_echo: 8190}
    - {name: Loaded, type: contact_switch, position: [100, 0, 30], gripper: Intake, port: D9}
    - {name: Bumper, type: contact_switch, position: [-166, 0, 48], size: [10, 320, 20], port: D10}
    - {name: Lidar, type: lidar, part: Lidar Tower}
    - {name: IMU, type: imu, part: Chassis}
    - {name: GPS, type: gps, part: Lidar Tower}
    - {name: Front Left Encoder, type: encoder, part: Front Left, ticks_per_turn: 537.7}
    - {name: Front Right Encoder, type: encoder, part: Front Right, ticks_per_turn: 537.7}
    - {name: Rear Left Encoder, type: encoder, part: Rear Left, ticks_per_turn: 537.7}
    - {name: Rear Right Encoder, type: encoder, part: Rear Right, ticks_per_turn: 537.7}
