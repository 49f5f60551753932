# make run     run the rover; ARGS="..." goes to `vrobot run`
# make test    run the tests; ARGS="..." goes to pytest
# make test-bounds   run those without ROS, with the kernels' indexes and argument types checked
# make check   lint, and check types and imports, of the page too
# make bench   run the benchmarks; ARGS="..." goes to them
# make setup   only install
# Each first installs what it needs into .venv/, which is made with PYTHON.

PYTHON ?= python3
VENV = .venv
WHEELS = ros

bin := $(VENV)/bin
setup := PYTHON="$(PYTHON)" scripts/setup-venv $(VENV)
sourced := $(wildcard $(addsuffix /share/ament_index/resource_index/packages/rclpy,$(subst :, ,$(AMENT_PREFIX_PATH))))
ros := $(if $(sourced),,$(WHEELS))
has_ros := $(if $(sourced),true,test -e $(VENV)/lib/librcl.so)
no_ros := echo "No ROS 2 is sourced and it has no wheels for this platform, so vrobot runs with --no-ros." >&2

.PHONY: run setup test test-bounds check bench
.NOTPARALLEL:
.SILENT:

run:
	$(setup) $(ros)
	if $(has_ros); then exec $(bin)/vrobot run $(ARGS); else $(no_ros); exec $(bin)/vrobot run --no-ros $(ARGS); fi

setup:
	$(setup) $(ros) dev test
	if $(has_ros); then $(bin)/vrobot exec true; else $(no_ros); fi
	echo "Ready. Next: make run, or source $(bin)/activate for the vrobot command."

test:
	$(setup) $(ros) test
	$(bin)/pytest --quiet --numprocesses auto --maxprocesses 8 --dist loadfile --no-loadscope-reorder $(ARGS)

test-bounds:
	NUMBA_BOUNDSCHECK=1 $(MAKE) --no-print-directory test ARGS="-m 'not ros' --ignore test/test_install.py $(ARGS)"

check:
	$(setup) dev
	$(bin)/ruff check --quiet
	$(bin)/ruff format --check --quiet
	$(bin)/mypy
	$(bin)/lint-imports --no-logo
	$(bin)/python web/build.py run check

bench:
	$(setup) $(ros) bench
	$(bin)/python -m benchmarks $(ARGS)
