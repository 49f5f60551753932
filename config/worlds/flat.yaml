# A furnished flat of 9 x 7 m: a hall, with doorways 0.9 m wide to a living room, a kitchen, a bedroom and a bathroom.
# A door between the living room and the kitchen makes a loop.
# Bare numbers are millimetres and degrees, measured from the floor's centre.
vrobot: 1
world:
  floor: {size: [9 m, 7 m], walls: true, wall_height: 1 m, grid: true}
  start: {position: [-3.5 m, -0.5 m], heading: 0}
  obstacles:
    - &wall {name: Hall North 1, type: box, position: [-3750, 250], size: [1500, 100, 1000], color: "#d8d4cc"}
    - {<<: *wall, name: Hall North 2, position: [-100, 250], size: [4000, 100, 1000]}
    - {<<: *wall, name: Hall North 3, position: [3650, 250], size: [1700, 100, 1000]}
    - {<<: *wall, name: Hall South 1, position: [-3000, -1250], size: [3000, 100, 1000]}
    - {<<: *wall, name: Hall South 2, position: [900, -1250], size: [3000, 100, 1000]}
    - {<<: *wall, name: Hall South 3, position: [3900, -1250], size: [1200, 100, 1000]}
    - {<<: *wall, name: Kitchen Wall 1, position: [750, 900], size: [100, 1200, 1000]}
    - {<<: *wall, name: Kitchen Wall 2, position: [750, 2950], size: [100, 1100, 1000]}
    - {<<: *wall, name: Bathroom Wall, position: [1250, -2400], size: [100, 2200, 1000]}
    - {name: Sofa, type: box, position: [-2600, 3075], size: [2000, 850, 800], color: "#4f6fa8"}
    - {name: Coffee Table, type: cylinder, position: [-1500, 1650], diameter: 600, height: 400, color: "#8a6a4a"}
    - {name: Bookcase, type: box, position: [-4325, 1200], size: [350, 1200, 950], color: "#8a6a4a"}
    - {name: Plant, type: cylinder, position: [300, 3100], diameter: 400, height: 900, color: "#2e9e5b"}
    - {name: Counter, type: box, position: [3100, 3200], size: [2800, 600, 900], color: "#c9ced6"}
    - {name: Fridge, type: box, position: [4175, 650], size: [650, 700, 950], color: "#eef1f5"}
    - {name: Bed, type: box, position: [-3500, -2800], size: [2000, 1400, 500], color: "#7a5cc9"}
    - {name: Wardrobe, type: box, position: [900, -2800], size: [600, 1400, 950], color: "#8a6a4a"}
    - {name: Bath, type: box, position: [3650, -3125], size: [1700, 750, 550], color: "#eef1f5"}
    - {name: Basket, type: cylinder, position: [1650, -3100], diameter: 400, height: 600, color: "#f5a623"}
    - {name: Shoe Rack, type: box, position: [700, -1075], size: [800, 250, 500], color: "#d9453b"}
