# The mecanum robot slides to its left until it is in line with a ball, and takes it in.
vrobot: 1
scenario:
  name: The mecanum robot takes a ball
  robot: mecanum
  world: field
  duration: 3 s
  commands:
    - {type: drive, sideways: 400}
    - {type: servo, port: D8, position: 180}
    - {when: {read: y, min: 200}, type: drive, forward: 500}
    - {when: {read: button, device: Loaded, equals: true}, type: drive}
  expect:
    - {type: reading, read: device, device: Intake, field: held, equals: 1, by: 2.5 s}
    - {type: reading, read: speed, max: 0, at: end}
    - {type: no_contact}
    - {type: golden, bag: golden/mecanum_takes_a_ball}
  state_rate: 10
  record: {topics: [ground_truth, joint_states]}
