"""The flags that several commands take."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from vrobot_sim.server.settings import DEFAULT_PORT


def option(metavar: str, explanation: str) -> typer.models.OptionInfo:
    made: typer.models.OptionInfo = Option(metavar=metavar, help=explanation, show_default=False)
    return made


DashboardPort = Annotated[
    str | None, option("N|off", "The dashboard server's port; 0 is any. Default: 29999, or any if it is busy.")
]
ModbusPort = Annotated[
    str | None, option("N|off", "The Modbus TCP server's port; 0 is any. Default: 1504, or any if it is busy.")
]
RtdePort = Annotated[
    str | None, option("N|off", "The RTDE server's port; 0 is any. Default: 30004, or any if it is busy.")
]
Speed = Annotated[str | None, option("N|max", "A multiple of real time, or flat out. Default: 1.")]
Duration = Annotated[str | None, option("S", "Stop after this many simulated seconds.")]
NoRos = Annotated[bool, Option("--no-ros", help="Run without ROS 2.")]
WebPort = Annotated[
    str | None, option("N", f"The page's port; 0 is any. Default: {DEFAULT_PORT}, or any if it is busy.")
]
NoWeb = Annotated[bool, Option("--no-web", help="Serve no web page.")]

XacroArgs = Annotated[
    list[str] | None,
    Option("--xacro-arg", metavar="NAME:=VALUE", help="An argument of a xacro file. Repeatable.", show_default=False),
]
PackagePaths = Annotated[
    list[str] | None,
    Option("--package-path", metavar="DIR", help="Look here for a URDF's packages. Repeatable.", show_default=False),
]

Tolerances = Annotated[
    list[str] | None,
    Option(
        "--tolerance",
        metavar="[TOPIC:FIELD=]AMOUNT",
        help="How far numbers may differ, as in 1e-6, /scan=2cm or /odom:orientation=0.5deg. Repeatable.",
        show_default=False,
    ),
]
Ignores = Annotated[
    list[str] | None,
    Option(
        "--ignore",
        metavar="TOPIC:FIELD",
        help="Leave out a topic or a field, as in /rosout, stamp or '/*/odom:twist'. Repeatable.",
        show_default=False,
    ),
]
Report = Annotated[
    Path | None,
    Option("--report", metavar="FILE.html", help="Write a page with the paths and the errors.", show_default=False),
]
