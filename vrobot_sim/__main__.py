"""Lets `python -m vrobot_sim` stand for the `vrobot` command."""

from vrobot_sim.cli import main

main()
