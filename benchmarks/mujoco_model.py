"""The scene as a MuJoCo model, with all that the work does not need turned off."""

import math

import mujoco

from benchmarks import scene as s

ROBOT_GROUP = 1
NEAR_PLANE = 0.02

# A robot is a light puck with much damping, so a steady push and twist give it a steady speed and turn at once.
_DAMPING = 1000.0
_WALL_THICKNESS = 0.1


def _words(*numbers: float) -> str:
    return " ".join(map(str, numbers))


def _obstacle(obstacle: s.Obstacle) -> str:
    x, y, z = (length / 2 for length in obstacle.size)
    shape = f'type="box" size="{x} {y} {z}"' if obstacle.is_box else f'type="cylinder" size="{x} {z}"'
    color = _words(*(level / 255 for level in obstacle.color), 1)
    return f'<geom {shape} pos="{obstacle.x} {obstacle.y} {z}" euler="0 0 {obstacle.heading}" rgba="{color}"/>'


def _walls(side: float) -> str:
    out, long, thin, z = (
        (side + _WALL_THICKNESS) / 2,
        side / 2 + _WALL_THICKNESS,
        _WALL_THICKNESS / 2,
        s.WALL_HEIGHT / 2,
    )
    return "".join(
        f'<geom type="box" pos="{at} 0 {z}" size="{thin} {long} {z}"/>'
        f'<geom type="box" pos="0 {at} {z}" size="{long} {thin} {z}"/>'
        for at in (-out, out)
    )


def _robot(index: int) -> str:
    fovy = math.degrees(2 * math.atan(math.tan(s.FOV / 2) * s.HEIGHT / s.WIDTH))
    return f"""
        <body>
          <joint type="slide" axis="1 0 0"/><joint type="slide" axis="0 1 0"/><joint type="hinge" axis="0 0 1"/>
          <geom type="cylinder" size="{s.ROBOT_RADIUS} {s.ROBOT_HEIGHT / 2}" pos="0 0 {s.ROBOT_HEIGHT / 2}"
                mass="1" group="{ROBOT_GROUP}"/>
          <site name="drive{index}" group="{ROBOT_GROUP}"/>
          <camera pos="0 0 {s.SENSOR_HEIGHT}" xyaxes="0 -1 0 0 0 1" fovy="{fovy}"/>
        </body>"""


def make_model(scene: s.Scene, robots: int) -> mujoco.MjModel:
    """Return a model in which robot i is body i + 1, and circles while control i is 1."""
    push = _words(s.SPEED * _DAMPING, 0, 0, 0, 0, s.TURN_RATE * _DAMPING)
    files = {} if scene.statue is None else {"statue.stl": scene.statue.export(file_type="stl")}
    statue = '<geom type="mesh" mesh="statue" contype="0" conaffinity="0"/>'
    model = f"""
        <mujoco>
          <compiler angle="radian"/>
          <option timestep="{1 / s.STEP_RATE}"><flag gravity="disable" sensor="disable" limit="disable"
                  equality="disable" frictionloss="disable" spring="disable"/></option>
          <statistic extent="1"/>
          <visual>
            <global offwidth="{s.WIDTH}" offheight="{s.HEIGHT}"/>
            <quality shadowsize="0" offsamples="0" numquads="1" numstacks="2"/>
            <map znear="{NEAR_PLANE}" zfar="{s.CAMERA_RANGE}"/>
          </visual>
          <default><joint damping="{_DAMPING}"/><geom condim="1"/></default>
          <asset>{'<mesh file="statue.stl"/>' if files else ""}</asset>
          <worldbody>
            {statue if files else ""}
            <geom type="plane" size="{scene.side / 2} {scene.side / 2} {scene.side}" contype="0" conaffinity="0"/>
            {_walls(scene.side)}
            {"".join(map(_obstacle, scene.obstacles))}
            {"".join(map(_robot, range(robots)))}
          </worldbody>
          <actuator>{"".join(f'<motor site="drive{index}" gear="{push}"/>' for index in range(robots))}</actuator>
        </mujoco>"""
    return mujoco.MjModel.from_xml_string(model, files)
