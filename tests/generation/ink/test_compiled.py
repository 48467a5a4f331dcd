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

print(both("ink") == (hash("ink"), 3), sum(both.stats.cache_hits.values()))
"""


def test_a_kernel_compiled_by_one_process_runs_in_the_next(tmp_path):
    (script := tmp_path / "kernels.py").write_text(KERNELS)
    env = {**os.environ, "NUMBA_CACHE_DIR": str(tmp_path), "PYTHONPATH": os.pathsep.join(sys.path)}
    said = [subprocess.check_output([sys.executable, script], env=env, text=True) for _ in range(2)]
    assert said == ["True 0\n", "True 1\n"]
