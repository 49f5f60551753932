# The whole suite on an installed ROS 2, with the released Nav2, slam_toolbox and simulation_interfaces.
# .ci/run covers the ROS wheels, where the tests that need those, or `launch`, skip.
name: ROS 2

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  test:
    name: ${{ matrix.distribution }}, ${{ matrix.part }}
    runs-on: ubuntu-24.04
    timeout-minutes: 120
    strategy:
      fail-fast: false
      matrix:
        distribution: [jazzy, kilted]
        part: [suite, navigation]
        include:
          - part: suite
            arguments: --numprocesses auto --dist loadfile --ignore test/test_navigation_runs.py
          - part: navigation  # These run in real time, so they get a machine to themselves.
            arguments: test/test_navigation_runs.py
    container:
      image: ros:${{ matrix.distribution }}-ros-base
      # Each ROS process takes 16 MB of shared memory, and Docker allows 64 MB in all.
      options: --init --shm-size 2g
    env:
      DEBIAN_FRONTEND: noninteractive
      ROS_AUTOMATIC_DISCOVERY_RANGE: LOCALHOST
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4

      # The image is upgraded first, since ROS packages from different days need not fit together.
      - name: Install the system's packages
        run: |
          apt-get update
          apt-get dist-upgrade --yes
          apt-get install --yes --no-install-recommends \
            build-essential git liburdfdom-tools python3-dev python3-venv strace \
            "ros-$ROS_DISTRO-"{launch-testing,navigation2,simulation-interfaces,slam-toolbox,xacro}

      # Ubuntu's Python refuses pip and has pydantic 1, so vrobot goes in a virtual environment that sees its packages.
      # Three of those keep the versions that ROS was built for: numpy for the messages, pytest for launch_testing's
      # hooks, and setuptools for colcon's --symlink-install.
      - name: Install vrobot
        run: |
          python3 -m venv --system-site-packages /opt/venv
          /opt/venv/bin/python -m pip install --editable '.[test]' 'numpy<2' 'pytest<8' 'setuptools<80'
          /opt/venv/bin/python -m playwright install --with-deps --no-shell chromium  # Ubuntu's own is a snap
          ln -s "$(find ~/.cache/ms-playwright -type f -name chrome)" /usr/local/bin/chromium

      - name: Build the workspace
        run: |
          # shellcheck source=/dev/null
          source "/opt/ros/$ROS_DISTRO/setup.bash"
          mkdir /opt/workspace
          cd /opt/workspace
          /opt/venv/bin/python -m colcon build --symlink-install --event-handlers console_cohesion+ \
            --base-paths "$GITHUB_WORKSPACE" "$GITHUB_WORKSPACE/vrobot_msgs"

      - name: Test
        run: |
          # shellcheck source=/dev/null
          source /opt/venv/bin/activate
          # shellcheck source=/dev/null
          source /opt/workspace/install/setup.bash
          python -P -m pytest --durations 10 --junitxml /opt/workspace/results.xml ${{ matrix.arguments }}

      # Other people's robots and maps are not in the repository, and the ROS wheels are not used here.
      - name: Check that nothing else was skipped
        shell: python3 {0}
        run: |
          import re
          import sys
          import xml.etree.ElementTree as ET

          skips = ET.parse("/opt/workspace/results.xml").iter("skipped")
          reasons = {f"{skip.get('message')}: {skip.text}" for skip in skips}
          unexpected = sorted(each for each in reasons if not re.search("the sample |needs the ROS wheels", each))
          sys.exit("\n".join(unexpected) or None)
