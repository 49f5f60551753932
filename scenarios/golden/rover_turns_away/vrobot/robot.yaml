# Bare numbers are millimetres and degrees. +X is forward, +Y left and +Z up.
vrobot: 1
robot:
  name: rover
  footprint_radius: 120
  parts:
    - {name: Chassis, joint: {position: [0, 0, 40]}, shape: {type: box, size: [190, 140, 50], color: '#2f6fed'}}
    - name: Left Wheel
      parent: Chassis
      joint: {type: continuous, position: [0, 85, 0], axis: +y, top_speed: 720}
      shape: {type: cylinder, diameter: 80, length: 24, rotation: [90, 0, 0], color: '#24272c'}
      drive: {type: continuous_servo, port: D0}
      wheel: true
    - name: Right Wheel
      parent: Chassis
      joint: {type: continuous, position: [0, -85, 0], axis: +y, top_speed: 720}
      shape: {type: cylinder, diameter: 80, length: 24, rotation: [90, 0, 0], color: '#24272c'}
      drive: {type: continuous_servo, port: D1, invert: true}
      wheel: true
    - name: Caster
      parent: Chassis
      joint: {position: [-75, 0, -25]}
      shape: {type: sphere, diameter: 30, color: '#c9ced6'}
    - name: Pan
      parent: Chassis
      joint: {type: revolute, position: [60, 0, 25], axis: +z, min: -90, max: 90, top_speed: 300}
      shape: {type: cylinder, diameter: 30, length: 34, offset: [0, 0, 17], color: '#c9ced6'}
      drive: {type: servo, port: D2}
    - name: Tilt
      parent: Pan
      joint: {type: revolute, position: [0, 0, 48], axis: -y, min: -90, max: 90, top_speed: 300}
      shape: {type: box, size: [30, 50, 26], color: '#f5a623'}
      drive: {type: servo, port: D3}
    - name: Mast
      parent: Chassis
      joint: {position: [0, 0, 25]}
      shape: {type: cylinder, diameter: 20, length: 80, offset: [0, 0, 40], color: '#c9ced6'}
    - name: Lidar Housing
      parent: Chassis
      joint: {position: [0, 0, 120]}
      shape: {type: cylinder, diameter: 70, length: 30, color: '#24272c'}
  devices:
    - name: Lidar
      type: lidar
      part: Lidar Housing
      beams: 36
      rate: 10
      min_range: 120
      max_range: 12 m
      noise: 10
    - name: Camera
      type: camera
      part: Tilt
      position: [15, 0, 0]
      width: 640
      height: 480
      fov: 60
      rate: 15
      depth: true
    - {name: Sonar, type: ultrasonic, part: Pan, position: [15, 0, 17], port: D4}
    - {name: Bumper, type: button, part: Chassis, position: [95, 0, 0], port: D5, bumper_range: 60}
    - {name: LED, type: led, part: Chassis, position: [-75, 0, 25], port: D6, pwm: true}
    - {name: IMU, type: imu, part: Chassis}
  odometry:
    slip: 10
