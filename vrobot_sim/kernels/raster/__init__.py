"""The rasteriser: colour and depth pictures of the scene's exact shapes.

`picture` lists the solids in sight, nearest first (`sightings`), and draws them into one band of tiles at a time
(`canvas`). `solids` splits each into `flat` and `curved` patches, which skip the tiles that they miss or are hidden in.
`trees` does so for the leaves of meshes and maps, whose `triangles` are drawn row by row.

The depth buffer holds nearness, which is 1 / depth. Nearness and the edges of a flat patch are linear in a pixel's
column and row (`ramps`) even where the patch reaches behind the camera, so nothing is ever clipped.
"""
