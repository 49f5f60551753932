"""Runs with controller programs, which are real processes."""

import ast
import logging
import re
import textwrap
import threading
from contextlib import ExitStack, contextmanager

from vrobot_sim.controllers.gate import controlling
from vrobot_sim.regression.recording import recording
from vrobot_sim.sim.checks import logger
from vrobot_sim.sim.runner import Runner
from vrobot_sim.sim.settings import RunSettings
from vrobot_sim.sim.startup import load_simulation

PRELUDE = """\
import math, os, sys, time
from controller import *
def tell(*values): print("told", repr(values).replace("nan", "'nan'").replace("inf", "1e999"))
def spin(robot, speed=5):
    for name in ("Left Wheel", "Right Wheel"):
        robot.getDevice(name).setPosition(math.inf)
        robot.getDevice(name).setVelocity(speed)
"""


def program(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(PRELUDE + textwrap.dedent(text))
    return path


class Run(logging.Handler):
    def __init__(self):
        super().__init__()
        self.lines = []

    def emit(self, record):
        self.lines.append(record.getMessage())

    @property
    def text(self):
        return "\n".join(self.lines)

    def told(self, robot="rover"):
        return [ast.literal_eval(each) for each in re.findall(rf"^\[{robot}\] told (.*)", self.text, re.MULTILINE)]


@contextmanager
def prepared(**settings):
    settings, run, level = RunSettings.parse(**{"speed": "max"} | settings), Run(), logger.level
    logger.addHandler(run)
    logger.setLevel(logging.INFO)
    try:
        run.runner = Runner(load_simulation(settings), settings.speed, settings.paused)
        run.sim = run.runner.simulation
        with ExitStack() as stack:
            stack.enter_context(recording(run.runner, settings))
            run.controllers = stack.enter_context(controlling(run.runner, settings))
            yield run
    finally:
        logger.removeHandler(run)
        logger.setLevel(level)


def run_for(seconds, **settings):
    with prepared(**settings) as run:
        run.runner.run(seconds)
    return run


@contextmanager
def running(**settings):
    with prepared(**settings) as run:
        (thread := threading.Thread(target=run.runner.run)).start()
        try:
            yield run
            assert thread.is_alive()
        finally:
            run.runner.stop()
            thread.join()
