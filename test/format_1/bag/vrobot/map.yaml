image: map.png
mode: raw
resolution: 0.2
origin: [-1.7, -1.2, 0.0]
negate: 0
occupied_thresh: 0.65
free_thresh: 0.196
