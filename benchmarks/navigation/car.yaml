# A small car: rear-wheel drive, Ackermann steering, and a base on its rear axle.
vrobot: 1
robot:
  name: car
  footprint: [[310, 115], [-60, 115], [-60, -115], [310, -115]]
  max_acceleration: 1.5 m/s2
  parts:
    - {name: Body, joint: {position: [125, 0, 60]}, shape: {type: box, size: [360, 160, 60]}}
    - &knuckle
      name: Left Knuckle
      joint: {type: revolute, position: [250, 100, 40], axis: +z, min: -40, max: 40, top_speed: 360}
      drive: {type: servo, port: D2}
    - <<: *knuckle
      name: Right Knuckle
      joint: {type: revolute, position: [250, -100, 40], axis: +z, min: -40, max: 40, top_speed: 360}
      drive: {type: servo, port: D3}
    - {name: Left Front, parent: Left Knuckle, joint: {type: continuous, axis: +y}, wheel: {radius: 40}}
    - {name: Right Front, parent: Right Knuckle, joint: {type: continuous, axis: +y}, wheel: {radius: 40}}
    - name: Left Rear
      joint: {type: continuous, position: [0, 100, 40], axis: +y, top_speed: 1080}
      drive: {type: continuous_servo, port: D0}
      wheel: {radius: 40}
    - name: Right Rear
      joint: {type: continuous, position: [0, -100, 40], axis: +y, top_speed: 1080}
      drive: {type: continuous_servo, port: D1}
      wheel: {radius: 40}
  devices:
    - {name: Lidar, type: lidar, position: [125, 0, 150]}
