"""The fields that an RTDE client can ask for. What takes dynamics or electronics is 0."""

from collections.abc import Callable, Mapping, Sequence
from operator import attrgetter
from typing import NamedTuple

from vrobot_sim.cell.numbers import JOINT_MODES, ROBOT_MODES, RUNTIME_STATES, SAFETY_MODES
from vrobot_sim.sim.arm.state import ArmState

LAYOUTS = {
    "VECTOR6D": "6d",
    "VECTOR3D": "3d",
    "VECTOR6INT32": "6i",
    "DOUBLE": "1d",
    "UINT64": "1Q",
    "UINT32": "1I",
    "INT32": "1i",
    "UINT8": "1B",
    "BOOL": "1?",
}
"""Each type as `struct` writes it."""
_SAFETY_BITS = {"NORMAL": 1, "PROTECTIVE_STOP": 1 << 2 | 1 << 10, "SAFEGUARD_STOP": 1 << 4 | 1 << 10}


class Field(NamedTuple):
    type_name: str
    read: Callable[[ArmState], Sequence[float]]


def _one(type_name: str, read: Callable[[ArmState], float]) -> Field:
    return Field(type_name, lambda state: (read(state),))


def _zeros(type_name: str, names: str) -> dict[str, Field]:
    zeros = (0,) * int(LAYOUTS[type_name][0])
    return dict.fromkeys(names.split(), Field(type_name, lambda _: zeros))


def _numbered(stem: str, numbers: range) -> str:
    return " ".join(f"{way}_{stem}_{number}" for way in ("input", "output") for number in numbers)


def _status_bits(state: ArmState) -> int:
    return (state.robot_mode != "POWER_OFF") | (state.program_state == "PLAYING") << 1


_MOTION = {"q": "joints", "qd": "joint_speeds", "TCP_pose": "tool_pose", "TCP_speed": "tool_speed"}

FIELDS: Mapping[str, Field] = {
    **{
        f"{kind}_{name}": Field("VECTOR6D", attrgetter(attribute))
        for name, attribute in _MOTION.items()
        for kind in ("actual", "target")
    },
    "timestamp": _one("DOUBLE", lambda it: it.time),
    "speed_scaling": _one("DOUBLE", lambda it: it.program_state == "PLAYING"),
    "target_speed_fraction": _one("DOUBLE", lambda it: it.speed),
    "actual_digital_input_bits": _one("UINT64", lambda it: it.digital_inputs),
    # The tool's two are bits 16 and 17 here.
    "actual_digital_output_bits": _one("UINT64", lambda it: it.digital_outputs & 0xFF | it.digital_outputs >> 8 << 16),
    "runtime_state": _one("UINT32", lambda it: RUNTIME_STATES[it.program_state]),
    "robot_status_bits": _one("UINT32", _status_bits),
    "safety_status_bits": _one("UINT32", lambda it: _SAFETY_BITS[it.safety]),
    "robot_mode": _one("INT32", lambda it: ROBOT_MODES[it.robot_mode]),
    **dict.fromkeys(("safety_mode", "safety_status"), _one("INT32", lambda it: SAFETY_MODES[it.safety])),
    "joint_mode": Field("VECTOR6INT32", lambda it: [JOINT_MODES[it.robot_mode]] * 6),
    **_zeros(
        "VECTOR6D",
        "target_qdd target_current target_moment actual_current joint_control_output actual_TCP_force tcp_offset "
        "joint_temperatures actual_joint_voltage ft_raw_wrench payload_inertia actual_current_as_torque "
        "actual_current_window",
    ),
    **_zeros("VECTOR3D", "actual_tool_accelerometer payload_cog"),
    **_zeros(
        "DOUBLE",
        "actual_execution_time actual_momentum actual_main_voltage actual_robot_voltage actual_robot_current payload "
        "standard_analog_input0 standard_analog_input1 standard_analog_output0 standard_analog_output1 io_current "
        "tool_analog_input0 tool_analog_input1 tool_output_current tool_temperature tcp_force_scalar "
        "joint_position_deviation_ratio collision_detection_ratio euromap67_24V_voltage euromap67_24V_current "
        + _numbered("double_register", range(48)),
    ),
    **_zeros(
        "UINT32",
        "analog_io_types tool_mode tool_analog_input_types input_bit_registers0_to_31 input_bit_registers32_to_63 "
        "output_bit_registers0_to_31 output_bit_registers32_to_63 script_control_line "
        "euromap67_input_bits euromap67_output_bits",
    ),
    **_zeros("INT32", "tool_output_voltage " + _numbered("int_register", range(48))),
    **_zeros("UINT8", "tool_output_mode tool_digital_output0_mode tool_digital_output1_mode"),
    **_zeros("BOOL", _numbered("bit_register", range(64, 128))),
}
