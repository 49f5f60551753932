"""The bridge: a robot's scans, position and moves in their simplest form, on topics and on a TCP socket.

It knows a robot by its topics and tf alone, so it serves a real one, or a bag, as it serves a simulated one.
"""
