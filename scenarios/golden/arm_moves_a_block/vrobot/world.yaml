# Bare numbers are millimetres and degrees. +X is forward, +Y left and +Z up.
vrobot: 1
world:
  floor:
    size: [1200, 800]
    walls: false
  pieces:
    - {type: box, kind: red, position: [240, 0], size: [30, 30, 30], color: '#d9453b'}
    - {type: box, kind: green, position: [208, 120], heading: 30, size: [30, 30, 30], color: '#2e9e5b'}
    - {type: box, kind: blue, position: [208, -120], heading: -30, size: [30, 30, 30], color: '#2f6fed'}
