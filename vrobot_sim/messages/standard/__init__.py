"""What the requests of `simulation_interfaces` mean, and how they are answered, as plain data.

It serves the releases from 1.0 to 2.x, and needs none of them.
"""
