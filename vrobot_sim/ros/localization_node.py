"""The `localization_node` executable, which the launch files start for each robot. See `ros/localizing.py`."""

import sys

from vrobot_sim.program import as_program
from vrobot_sim.ros.runtime import activate


def _run() -> None:
    activate()
    from vrobot_sim.ros.localizing import serve

    serve(sys.argv)


def main() -> None:
    with as_program():
        _run()


if __name__ == "__main__":
    main()
