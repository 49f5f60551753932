"""What people, URDF and other simulators call the keys of a design."""

from collections.abc import Container

# A word may stand for several keys. The first that is valid at its place is the one suggested.
_OTHER_WORDS = {
    "vrobot": "version format",
    "world": "environment scene",
    "parts": "links link bodies joints components wheels",
    "devices": "sensors sensor cameras camera lidars lidar",
    "obstacles": "objects models bodies boxes",
    "floor": "ground arena room",
    "start": "spawn pose start_pose initial_pose",
    "name": "id label",
    "type": "kind",
    "parent": "parent_link attached_to mount",
    "part": "parent link frame frame_id attached_to mount",
    "shape": "geometry visual collision",
    "drive": "motor actuator servo",
    "color": "colour material rgb rgba",
    "diameter": "radius width size",
    "radius": "diameter",
    "footprint_radius": "radius footprint robot_radius",
    "length": "height thickness",
    "wall_height": "height",
    "height": "length",
    "size": "dimensions extents width depth height length radius diameter",
    "position": "xyz origin pose translation location center centre offset x y z",
    "offset": "xyz origin pose translation location center centre position x y z",
    "heading": "yaw theta angle rotation orientation direction rpy",
    "rotation": "rpy orientation euler roll pitch yaw heading",
    "min": "lower minimum limit limits range",
    "max": "upper maximum",
    "home": "initial default rest",
    "top_speed": "speed velocity max_speed max_velocity",
    "port": "pin channel",
    "invert": "reverse reversed flip",
    "rate": "frequency hz fps update_rate frame_rate",
    "beams": "samples rays points",
    "fov": "field_of_view hfov horizontal_fov angle",
    "angle": "field_of_view fov",
    "min_range": "range_min near min_distance",
    "max_range": "range_max range far max_distance",
    "noise": "stddev std sigma",
}


def usual_key(word: str, keys: Container[str]) -> str | None:
    """Return the one of `keys` that a folded word is another name for, if any."""
    return next((key for key, words in _OTHER_WORDS.items() if key in keys and word in words.split()), None)
