"""The scene as MVSim's world file, with the least that MVSim needs to do the work."""

import math

import numpy as np
from numpy.typing import NDArray

from benchmarks import scene as s
from benchmarks.outlines import circle, outlines


def _pose(place: s.Place) -> str:
    return f"<init_pose>{place.x} {place.y} {math.degrees(place.heading)}</init_pose><skip_elevation_adjust/>"


def _shape(corners: NDArray[np.float64]) -> str:
    return f"<shape>{''.join(f'<pt>{x} {y}</pt>' for x, y in corners.tolist())}</shape>"


def _robot(index: int, place: s.Place) -> str:
    gap = 360 / s.BEAMS
    # Its fan has a beam at both ends, and is centred on the mount's heading.
    return f"""
    <vehicle name="{index}">
      {_pose(place)}
      <dynamics class="differential">
        <l_wheel pos="0 0.085" mass="0.1" width="0.024" diameter="0.08"/>
        <r_wheel pos="0 -0.085" mass="0.1" width="0.024" diameter="0.08"/>
        <chassis mass="1" zmin="0" zmax="{s.ROBOT_HEIGHT}">{_shape(circle(s.ROBOT_RADIUS))}</chassis>
        <controller class="twist_ideal"/>
      </dynamics>
      <friction class="default"><mu>0</mu><C_damping>0</C_damping></friction>
      <sensor class="laser" name="lidar">
        <pose_3d>0 0 {s.SENSOR_HEIGHT} {-gap / 2} 0 0</pose_3d>
        <fov_degrees>{360 - gap}</fov_degrees>
        <nrays>{s.BEAMS}</nrays>
        <max_range>{s.LIDAR_RANGE}</max_range>
        <sensor_period>{1 / s.SWEEP_RATE}</sensor_period>
        <range_std_noise>0</range_std_noise>
        <angle_std_noise_deg>0</angle_std_noise_deg>
        <raytrace_3d>false</raytrace_3d>
      </sensor>
    </vehicle>"""


def make_world(scene: s.Scene, robots: int) -> str:
    blocks = [f"<block><static>true</static>{_pose(at)}{_shape(corners)}</block>" for at, corners in outlines(scene)]
    return f"""<mvsim_world version="1.0">
    <simul_timestep>{1 / s.STEP_RATE}</simul_timestep>
    <b2d_vel_iters>1</b2d_vel_iters>
    <b2d_pos_iters>1</b2d_pos_iters>
    {"".join(blocks)}
    {"".join(_robot(index, place) for index, place in enumerate(scene.places[:robots]))}
    </mvsim_world>"""
