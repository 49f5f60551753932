# A base plate to build on.
# Bare numbers are millimetres and degrees. +X is forward, +Y left and +Z up.
vrobot: 1
robot:
  name: empty
  footprint_radius: 120
  parts:
    - name: Base Plate
      joint: {position: [0, 0, 5]}
      shape: {type: box, size: [190, 140, 10]}
