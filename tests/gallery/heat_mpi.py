"""Runs the heat solver on one MPI rank and on three, and compares the bits of the results.

heat_mpi.py cpu|vulkan|opengl|cuda_double [MPIEXEC PROGRAM]
"""

import array
import math
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from harness import CUDA_DOUBLE, require, skip

STEPS, RANKS = 60, 3
# Open MPI may run as root and on few cores, and keeps to this machine.
OPEN_MPI = {
    "OMPI_ALLOW_RUN_AS_ROOT": "1",
    "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
    "OMPI_MCA_rmaps_base_oversubscribe": "1",
    "OMPI_MCA_mpi_yield_when_idle": "1",
    "OMPI_MCA_plm": "isolated",
    "OMPI_MCA_pml": "ob1",
    "OMPI_MCA_btl": "self,vader",
    "OMPI_MCA_oob_tcp_if_include": "lo",
}

device, *programs = sys.argv[1:]
if not programs:
    skip("MPI was not found; on Debian, install libopenmpi-dev and openmpi-bin")
mpiexec, program = programs


def solve(ranks):
    with tempfile.TemporaryDirectory() as folder:
        result = Path(folder, "plate.raw")
        command = [mpiexec, "-n", str(ranks), program, device.removesuffix("_double"), str(STEPS), result]
        subprocess.run(command, env=os.environ | CUDA_DOUBLE | OPEN_MPI, check=True, timeout=120)
        return result.read_bytes()


whole = solve(1)
plate = array.array("f", whole)
side = math.isqrt(len(plate))
for rank in range(1, RANKS):
    row = side * rank // RANKS
    require(max(plate[row * side : (row + 1) * side]) > 1e-3, f"no heat crosses the border at row {row}")
require(solve(RANKS) == whole, f"{RANKS} ranks give other bits than one")
