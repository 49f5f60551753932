# Bare numbers are millimetres and degrees. +X is forward, +Y left and +Z up.
vrobot: 1
robot:
  name: bot
  footprint:
    - [200.0, 100.0]
    - [50.0, 160.0]
    - [-50.0, 160.0]
    - [-200.0, 100.0]
    - [-200.0, -100.0]
    - [-50.0, -160.0]
    - [50.0, -160.0]
    - [200.0, -100.0]
  parts:
    - name: base_link
      frame: base_link
      joint: {position: [0, 0, 50]}
      shape: {type: box, size: [400, 200, 60]}
    - name: left
      parent: base_link
      joint_name: left_joint
      joint: {type: continuous, position: [0, 150, 0], axis: +y, top_speed: 2292}
      shape: {type: cylinder, diameter: 100, length: 20, rotation: [90, 0, 0]}
      drive: {type: continuous_servo, port: D0}
      wheel: {radius: 50}
    - name: right
      parent: base_link
      joint_name: right_joint
      joint: {type: continuous, position: [0, -150, 0], axis: +y, top_speed: 2292}
      shape: {type: cylinder, diameter: 100, length: 20, rotation: [90, 0, 0]}
      drive: {type: continuous_servo, port: D1, invert: true}
      wheel: {radius: 50}
  devices: []
