# Bare numbers are millimetres and degrees. +X is forward, +Y left and +Z up.
vrobot: 1
world:
  floor:
    size: [3 m, 1 m]
  robots:
    - {name: a, start: {position: [-600, -200]}}
    - {name: b, start: {position: [600, 200], heading: 180}}
  rate: 50
