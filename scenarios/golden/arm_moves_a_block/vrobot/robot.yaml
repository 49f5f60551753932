# Bare numbers are millimetres and degrees. +X is forward, +Y left and +Z up.
vrobot: 1
robot:
  name: arm
  footprint_radius: 70
  parts:
    - {name: Base, shape: {type: cylinder, diameter: 140, length: 30, offset: [0, 0, 15], color: '#24272c'}}
    - name: Turntable
      parent: Base
      joint: {type: revolute, position: [0, 0, 30], axis: +z, min: -90, max: 90, top_speed: 180}
      shape: {type: cylinder, diameter: 90, length: 40, offset: [0, 0, 20], color: '#c9ced6'}
      drive: {type: servo, port: D0}
    - name: Shoulder
      parent: Turntable
      joint: {type: revolute, position: [0, 0, 40], axis: +y, min: -90, max: 90, top_speed: 180}
      shape: {type: box, size: [36, 44, 150], offset: [0, 0, 75], color: '#2f6fed'}
      drive: {type: servo, port: D1}
    - name: Elbow
      parent: Shoulder
      joint: {type: revolute, position: [0, 0, 150], axis: +y, min: -90, max: 90, top_speed: 180}
      shape: {type: box, size: [30, 36, 120], offset: [0, 0, 60], color: '#2f6fed'}
      drive: {type: servo, port: D2}
    - name: Wrist
      parent: Elbow
      joint: {type: revolute, position: [0, 0, 120], axis: +y, min: -90, max: 90, top_speed: 180}
      shape: {type: box, size: [26, 90, 40], offset: [0, 0, 20], color: '#c9ced6'}
      drive: {type: servo, port: D3}
    - name: Left Finger
      parent: Wrist
      joint: {type: prismatic, position: [0, 41, 40], axis: -y, min: 0, max: 22, top_speed: 60}
      shape: {type: box, size: [20, 8, 50], offset: [0, 0, 25], color: '#f5a623'}
      drive: {type: servo, port: D4, calibration: [[1, 0], [180, 22]]}
    - name: Right Finger
      joint: {type: prismatic, position: [0, -41, 40], axis: +y, min: 0, max: 22, top_speed: 60}
      parent: Wrist
      shape: {type: box, size: [20, 8, 50], offset: [0, 0, 25], color: '#f5a623'}
      drive: {type: servo, port: D4, calibration: [[1, 0], [180, 22]]}
  devices:
    - {name: Shoulder Feedback, type: joint_feedback, part: Shoulder, port: ADC0}
    - {name: Gripper, type: gripper, part: Wrist, position: [0, 0, 75], size: [20, 74, 30], port: D4}
