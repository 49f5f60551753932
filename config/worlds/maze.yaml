# A maze of 8.6 by 7 m, from the start in one corner to the green post in the opposite one. It has one loop, for SLAM to close.
# Its corridors are at least 1 m wide and differ in width, so that a scan tells where it was taken.
# Bare numbers are millimetres and degrees, measured from the floor's centre.
vrobot: 1
world:
  floor: {size: [8600, 7000], wall_height: 600}
  start: {position: [-3750, -2950], heading: 0}
  obstacles:
    - {name: Finish, type: cylinder, position: [4150, 3350], diameter: 300, height: 900, color: "#2e9e5b"}
    - &wall {type: box, position: [-3725, -2400], size: [1150, 100, 600], color: "#8a6a4a"}
    - {<<: *wall, position: [-2375, -1000], size: [1750, 100, 600]}
    - {<<: *wall, position: [25, 700], size: [3250, 100, 600]}
    - {<<: *wall, position: [925, -1000], size: [1450, 100, 600]}
    - {<<: *wall, position: [2350, 1950], size: [1600, 100, 600]}
    - {<<: *wall, position: [3675, 700], size: [1250, 100, 600]}
    - {<<: *wall, position: [-3200, 2075], size: [100, 2850, 600]}
    - {<<: *wall, position: [-1550, -2225], size: [100, 2550, 600]}
    - {<<: *wall, position: [-1550, 2075], size: [100, 2850, 600]}
    - {<<: *wall, position: [250, -2925], size: [100, 1150, 600]}
    - {<<: *wall, position: [250, 2700], size: [100, 1600, 600]}
    - {<<: *wall, position: [1600, -2925], size: [100, 1150, 600]}
    - {<<: *wall, position: [1600, 475], size: [100, 3050, 600]}
    - {<<: *wall, position: [3100, -1700], size: [100, 1500, 600]}
