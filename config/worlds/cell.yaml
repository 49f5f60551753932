# The floor of the arm cell. The template `ur5e` starts turned half round, so that its base frame is the world's.
# Bare numbers are millimetres and degrees, measured from the floor's centre.
vrobot: 1
world:
  floor: {size: [4 m, 4 m], walls: false}
  start: {heading: 180}
  obstacles:
    - {name: Tray, type: box, position: [400, 300], size: [160, 160, 20], color: "#2e9e5b"}
    - {name: Left Rail, type: box, position: [340, -420], size: [10, 320, 12], color: "#5b6b7c"}
    - {name: Right Rail, type: box, position: [460, -420], size: [10, 320, 12], color: "#5b6b7c"}
    - {name: Feeder, type: box, position: [400, -680], size: [160, 200, 120], color: "#5b6b7c"}
