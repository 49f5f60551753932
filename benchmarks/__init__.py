"""Measures vrobot beside its peers. `python -m benchmarks --help` lists the cases."""

import os

# One thread for everyone. The libraries read these as they load.
os.environ.update(LP_NUM_THREADS="0", NUMBA_NUM_THREADS="1", OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")
os.environ.update(VROBOT_THREADS="1", LIBGL_ALWAYS_SOFTWARE="1", MUJOCO_GL="egl")
