# A yard with three robots of whichever design it is run with, two people and a cart.
# Bare numbers are millimetres and degrees, measured from the floor's centre.
vrobot: 1
world:
  floor: {size: [10 m, 8 m]}
  obstacles:
    - {name: Island, type: box, position: [0, 0], size: [2 m, 1 m, 800], color: "#8a6a4a"}
    - {name: Pillar, type: cylinder, position: [-4.2 m, 3.2 m], diameter: 500, height: 2 m, color: "#c9ced6"}
  actors:
    - {name: Walker, waypoints: [[-3.5 m, -3 m], [3.5 m, -3 m], [3.5 m, 3 m], [-3.5 m, 3 m]], speed: 1.2 m/s}
    - {name: Stroller, waypoints: [[0, 3.5 m], [0, 1 m]], repeat: back_and_forth, speed: 0.5 m/s, color: "#7a5cc9"}
    - {name: Cart, type: cart, waypoints: [[4.4 m, -3.2 m], [4.4 m, 3.2 m]], speed: 0.6 m/s}
  robots:
    - {name: a, start: {position: [-2 m, -1.5 m], heading: 0}}
    - {name: b, start: {position: [2 m, -1.5 m], heading: 90}}
    - {name: c, start: {position: [2 m, 1.5 m], heading: 180}}
