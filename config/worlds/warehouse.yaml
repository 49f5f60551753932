# A warehouse of 16 by 11 m: three rows of racks, a loading bay with pallets, an office, and three people at work.
# The racks differ in length and depth, so that no aisle looks like the next, and everything is tall enough for a lidar.
# A robot can pass a person anywhere. Bare numbers are millimetres and degrees, measured from the floor's centre.
vrobot: 1
world:
  floor: {size: [16 m, 11 m], wall_height: 2.5 m}
  start: {position: [-4.5 m, -1.5 m], heading: 0}
  obstacles:
    - {name: Rack A1, type: box, position: [-0.2 m, 5.1 m], size: [5.4 m, 800, 2.2 m], color: &rack "#2f6fed"}
    - {name: Rack A2, type: box, position: [5.9 m, 5.25 m], size: [4.2 m, 500, 2.2 m], color: *rack}
    - {name: Rack B1, type: box, position: [-0.9 m, 2.1 m], size: [2.8 m, 1 m, 2.2 m], color: *rack}
    - {name: Rack B2, type: box, position: [4 m, 2.3 m], size: [3.6 m, 800, 2.2 m], color: *rack}
    - {name: Rack C1, type: box, position: [0.3 m, -1.1 m], size: [4.2 m, 800, 2.2 m], color: *rack}
    - {name: Rack C2, type: box, position: [4.9 m, -1 m], size: [1.8 m, 1.2 m, 2.2 m], color: *rack}
    - {name: Office, type: box, position: [-6.6 m, 4.3 m], size: [2.8 m, 2.4 m, 2.5 m], color: "#c9ced6"}
    - {name: Packing Bench, type: box, position: [-7.6 m, 0.4 m], size: [800, 2.2 m, 900], color: "#7a5cc9"}
    - {name: Pallet 1, type: box, position: [-7.3 m, -4.95 m], size: [1200, 800, 1100], color: &load "#c08a4a"}
    - {name: Pallet 2, type: box, position: [-6.2 m, -4.8 m], heading: 90, size: [1200, 800, 700], color: *load}
    - {name: Pallet 3, type: box, position: [-6.2 m, -2.3 m], heading: 25, size: [1200, 800, 900], color: *load}
    - {name: Pallet 4, type: box, position: [-2.7 m, -3.6 m], heading: -35, size: [1200, 800, 600], color: *load}
    - {name: Pallet 5, type: box, position: [0.6 m, -5.05 m], size: [1200, 800, 1300], color: *load}
    - {name: Pallet 6, type: box, position: [3.4 m, -4.8 m], heading: 75, size: [1200, 800, 800], color: *load}
    - {name: Pallet 7, type: box, position: [-4.6 m, 1.2 m], heading: 60, size: [1200, 800, 1000], color: *load}
    - {name: Pallet 8, type: box, position: [3.5 m, 1.5 m], size: [1200, 800, 1200], color: *load}
    - {name: Pallet 9, type: box, position: [5.1 m, 4.7 m], size: [800, 600, 700], color: *load}
    - {name: Drum 1, type: cylinder, position: [7.7 m, -5.2 m], diameter: 600, height: 900, color: &drum "#2e9e5b"}
    - {name: Drum 2, type: cylinder, position: [7.1 m, -5.2 m], diameter: 600, height: 900, color: *drum}
    - {name: Drum 3, type: cylinder, position: [7.7 m, -4.6 m], diameter: 600, height: 900, color: *drum}
    - {name: Drum 4, type: cylinder, position: [-0.2 m, -1.8 m], diameter: 600, height: 900, color: *drum}
    - {name: Bin, type: cylinder, position: [-3.15 m, 5.25 m], diameter: 500, height: 800, color: "#d9453b"}
    - {name: Pillar 1, type: cylinder, position: [7.85 m, 0.9 m], diameter: 300, height: 2.5 m, color: &pillar "#f5a623"}
    - {name: Pillar 2, type: cylinder, position: [-1.6 m, -5.3 m], diameter: 400, height: 2.5 m, color: *pillar}
  actors:
    - {name: Picker, speed: 0.8 m/s, waypoints: [[-2.9 m, 1.05 m], [1.05 m, 1.05 m], [1.05 m, 3.15 m], [-2.9 m, 3.15 m]]}
    - {name: Checker, speed: 0.5 m/s, repeat: back_and_forth, color: "#7a5cc9",
       waypoints: [[2.8 m, 3.1 m], [6.4 m, 3.1 m], [6.4 m, -1.4 m]]}
    - {name: Loader, speed: 1 m/s, repeat: back_and_forth, color: "#d9453b", waypoints: [[-0.8 m, -3.2 m], [5.6 m, -2.9 m]]}
