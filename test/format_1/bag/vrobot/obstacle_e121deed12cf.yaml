# Bare numbers are millimetres and degrees. +X is forward, +Y left and +Z up.
vrobot: 1
world:
  obstacles:
    - {name: Wedge, type: mesh, file: wedge, scale: 12}
meshes:
  wedge: |
    H4sIAAAAAAAAA2VO7QnCMBDV5l+muAlEwQUySYjphQbyRZpK02kc0RE8a6vSHjzufcC7S65yE7NX
    BW42qFyls6U4lBhaqwJcTmeuo/cYCgwJJo4OZ3HHXHCEK085JuIVjIvUMm6NujV+HUZp/G9wtqcr
    ulMZBvu9IS29orHn9JLsULWY+WE3D/HZIPbZU7D3OhIawixWwpolYWvCFuMFm0ZprBsBAAA=
