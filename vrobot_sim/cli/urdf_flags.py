"""The flags of every command that reads a URDF."""

from typing import Annotated

from typer import Option

XacroArgs = Annotated[
    list[str] | None,
    Option("--xacro-arg", metavar="NAME:=VALUE", help="An argument of a xacro file. Repeatable.", show_default=False),
]
PackagePaths = Annotated[
    list[str] | None,
    Option("--package-path", metavar="DIR", help="Look here for a URDF's packages. Repeatable.", show_default=False),
]
