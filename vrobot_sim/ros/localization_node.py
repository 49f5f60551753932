"""The `localization_node` executable, which the launch files start for each robot. See `ros/localizing.py`."""

import sys

from vrobot_sim.errors import VrobotError
from vrobot_sim.ros.runtime import activate

_BAD_INPUT = 2


def _run() -> None:
    activate()
    from vrobot_sim.ros.localizing import serve

    serve(sys.argv)


def main() -> None:
    try:
        _run()
    except VrobotError as error:
        print(error, file=sys.stderr)
        sys.exit(_BAD_INPUT)
    except KeyboardInterrupt:
        pass


if __name__ == "__main__":
    main()
