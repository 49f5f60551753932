"""Runs the cases and prints their table."""

import argparse
import platform
import re
import sys
from importlib.metadata import version
from pathlib import Path

from rich import box
from rich.console import Console
from rich.table import Table

from benchmarks.cases import CASES
from benchmarks.measuring import BenchmarkError


def _machine() -> str:
    facts = Path("/proc/cpuinfo")
    model = re.search(r"model name\s*: (.+)", facts.read_text()) if facts.exists() else None
    versions = ", ".join(f"{name} {version(name)}" for name in ("numba", "mujoco"))
    return f"{model[1] if model else platform.machine()}; Python {platform.python_version()}, {versions}"


def _arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        "python -m benchmarks",
        epilog="cases:\n" + "\n".join(f"  {name:10}{case.__doc__}" for name, case in CASES.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("cases", nargs="*", metavar="CASE", help="the cases to run (default: all)")
    parser.add_argument("--repeats", type=int, default=9, help="how often each side is timed (default: %(default)s)")
    arguments = parser.parse_args()
    if unknown := [name for name in arguments.cases if name not in CASES]:
        parser.error(f"there is no case {unknown[0]!r}. Choose from: {', '.join(CASES)}.")
    if arguments.repeats < 1:
        parser.error(f"--repeats is {arguments.repeats}. The least is 1.")
    return arguments


def main() -> int:
    arguments = _arguments()
    table = Table("Work", "vrobot", "Against", "Ratio (lowest to highest)", box=box.MARKDOWN)
    failed = False
    for name in arguments.cases or CASES:
        print(f"Measuring {name}", file=sys.stderr)
        try:
            for row in CASES[name](arguments.repeats):
                table.add_row(*row)
        except BenchmarkError as error:
            print(f"{name} failed: {error}", file=sys.stderr)
            failed = True
    print(_machine())
    Console(width=220, markup=False).print(table)
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
