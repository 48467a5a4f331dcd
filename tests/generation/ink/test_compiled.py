import os
import subprocess
import sys

# Hashing needs a secret, and an array the runtime: the two that a quick load must define.
KERNELS = """
import numpy as np
from generation.ink.compiled import kernel

@kernel
def both(word):
    return hash(word), np.empty(3).size
"""
CALLER = """
from generation.ink import compiled
from generation.jobs.child import Child
from kernels import both

compiled.compile_elsewhere(Child(0, print).call)
print(both("ink") == (hash("ink"), 3), sum(both.stats.cache_hits.values()))
"""


def test_a_kernel_that_another_process_compiles_runs_here_from_the_disk(tmp_path):
    (tmp_path / "kernels.py").write_text(KERNELS)
    path = os.pathsep.join([str(tmp_path), *sys.path])
    env = {**os.environ, "NUMBA_CACHE_DIR": str(tmp_path), "PYTHONPATH": path}
    assert subprocess.check_output([sys.executable, "-c", CALLER], env=env, text=True) == "True 1\n"
