# Two rovers pass each other in a corridor, at two step rates. Each case has its own golden bag.
vrobot: 1
scenario:
  name: Two rovers pass in a corridor
  world:
    floor: {size: [3 m, 1 m]}
    robots:
      - {name: a, start: {position: [-600, -200]}}
      - {name: b, start: {position: [600, 200], heading: 180}}
  duration: 3 s
  commands:
    - {type: drive, robot: a, forward: 400}
    - {type: drive, robot: b, forward: 400}
  expect:
    - {type: reach, robot: a, position: [600, -200], within: 1, at: 3 s}
    - {type: reach, robot: b, position: [-600, 200], within: 1, at: 3 s}
    - {type: clearance, min: 150}
    - {type: golden, bag: golden/two_rovers_pass}
  state_rate: 10
  record: {topics: ["/*/ground_truth"]}
  sweep:
    settings:
      world.rate: [50, 100]
