# Bare numbers are millimetres and degrees. +X is forward, +Y left and +Z up.
vrobot: 1
world:
  rate: 50
  map: map.yaml
  start:
    position: [-500, 0]
    heading: 10
  obstacles:
    - {name: Crate, type: box, position: [700, 200], heading: 30, size: [300, 300, 300], color: red}
  pieces:
    - {type: sphere, position: [-250, 100]}
