import re
import tempfile
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from benchmarks.measuring import BenchmarkError, Row
from benchmarks.processes import vrobot

_SECONDS, _RUNS = 600, 3
_PROGRAM = """
import math, sys, time
from controller import Robot

robot = Robot()
wheels, sensors = [robot.getDevice(f"{side} Wheel") for side in ("Left", "Right")], map(robot.getDevice, sys.argv[1:])
sonar, *others = sensors
for wheel in wheels:
    wheel.setPosition(math.inf)
for sensor in (sonar, *others):
    sensor.enable(32)
robot.step(32)
began = time.perf_counter()
while robot.step(32) != -1:
    ranges = [lidar.getRangeImage() for lidar in others]
    wheels[0].setVelocity(1 + sonar.getValue() / 1000)
    wheels[1].setVelocity(5 + math.sin(robot.getTime()))
print("factor", robot.getTime() / (time.perf_counter() - began))
"""


def _factor(program: Path, sensors: str) -> float:
    flags = "--no-ros", "--no-web", "--speed", "max", "--duration", str(_SECONDS)
    with vrobot("run", *flags, "--controller", str(program), "--controller-args", sensors) as process:
        output = process.communicate()[0].decode()
    if not (found := re.search(r"factor (\S+)", output)):
        raise BenchmarkError(f"the controller did not finish: {output}")
    return float(found[1])


def controller(_repeats: int) -> Iterator[Row]:
    """A Python controller with a step of 32 ms, which reads its sensors and sets both wheels at each."""
    with tempfile.TemporaryDirectory() as folder:
        (program := Path(folder, "circling.py")).write_text(_PROGRAM)
        for label, sensors in (("a sonar", "Sonar"), ("a sonar and a lidar", "Sonar Lidar")):
            factors = [_factor(program, sensors) for _ in range(_RUNS)]
            spread = f"{median(factors):.0f} x real time ({min(factors):.0f} to {max(factors):.0f})"
            yield Row(f"A controller at 32 ms, with {label}", spread)
