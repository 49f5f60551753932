# A competition field of 12 by 12 feet with red and blue balls, for the template `mecanum`.
# Bare numbers are millimetres and degrees, measured from the floor's centre.
vrobot: 1
world:
  floor: {size: [12 ft, 12 ft], wall_height: 12 in}
  pieces:
    - &red {type: sphere, kind: red, position: [900, 200], diameter: 60, color: "#d9453b"}
    - {<<: *red, position: [-700, -550]}
    - {<<: *red, position: [1300, -650]}
    - &blue {type: sphere, kind: blue, position: [600, -500], diameter: 60, color: "#2f6fed"}
    - {<<: *blue, position: [-1100, 300]}
    - {<<: *blue, position: [-400, 650]}
