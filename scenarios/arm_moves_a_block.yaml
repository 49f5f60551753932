# The arm picks up the red block, swings to the left and puts it down, all through its servo ports.
vrobot: 1
scenario:
  name: The arm moves a block
  robot: arm
  world: desk
  duration: 3.5 s
  commands:
    - {type: servo, port: D1, position: 150}
    - {type: servo, port: D2, position: 145}
    - {type: servo, port: D3, position: 155}
    - {type: servo, port: D4, position: 1}
    - {at: 0.5 s, type: servo, port: D4, position: 180}
    - {label: lift, when: {read: device, device: Gripper, field: held, min: 1}, type: servo, port: D1, position: 120}
    - {after: lift, at: 0.4 s, type: servo, port: D0, position: 170}
    - {label: lower, when: {read: joint, part: Turntable, min: 79}, type: servo, port: D1, position: 150}
    - {after: lower, at: 0.4 s, type: servo, port: D4, position: 1}
  expect:
    - {type: reach, piece: 1, position: [42, 236], within: 10, at: end}
    - {type: reading, read: device, device: Gripper, field: held, equals: 0, at: end}
    - {type: golden, bag: golden/arm_moves_a_block}
  state_rate: 10
  record: {topics: [joint_states]}
