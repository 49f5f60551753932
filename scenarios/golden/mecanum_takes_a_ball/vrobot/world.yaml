# Bare numbers are millimetres and degrees. +X is forward, +Y left and +Z up.
vrobot: 1
world:
  floor:
    size: [12 ft, 12 ft]
    wall_height: 12 in
  pieces:
    - {type: sphere, kind: red, position: [900, 200], diameter: 60, color: '#d9453b'}
    - {position: [-700, -550], type: sphere, kind: red, diameter: 60, color: '#d9453b'}
    - {position: [1300, -650], type: sphere, kind: red, diameter: 60, color: '#d9453b'}
    - {type: sphere, kind: blue, position: [600, -500], diameter: 60, color: '#2f6fed'}
    - {position: [-1100, 300], type: sphere, kind: blue, diameter: 60, color: '#2f6fed'}
    - {position: [-400, 650], type: sphere, kind: blue, diameter: 60, color: '#2f6fed'}
