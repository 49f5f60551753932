# Bare numbers are millimetres and degrees. +X is forward, +Y left and +Z up.
vrobot: 1
world:
  floor:
    size: [6 m, 6 m]
    walls: true
    wall_height: 1 m
    grid: true
  start:
    position: [1000, 650]
  obstacles:
    - {name: Crate, type: box, position: [2000, 650], heading: 30, size: [400, 400, 300], color: '#d9453b'}
    - {name: Drum, type: cylinder, position: [2300, -750], diameter: 400, height: 600, color: '#2e9e5b'}
    - {name: Post, type: cylinder, position: [-1 m, 1.4 m], diameter: 300, height: 900, color: '#f5a623'}
    - {name: Shelf, type: box, position: [600, 2750], size: [1600, 400, 800], color: '#8a6a4a'}
    - name: Bench
      type: box
      position: [-1.8 m, -1.7 m]
      heading: -20
      size: [1200, 450, 400]
      color: '#7a5cc9'
