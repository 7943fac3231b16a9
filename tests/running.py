"""Calls an operation on NumPy arrays through `seam run`."""

import tempfile
from pathlib import Path

import numpy as np

from harness import seam


def run(op, *inputs, flags=(), **params):
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        paths = [folder / f"in{i}.npy" for i in range(len(inputs))]
        for path, array in zip(paths, inputs, strict=True):
            np.save(path, array)
        words = [f"{key}={value}" for key, value in params.items()]
        seam("run", op, *words, *paths, *flags, "--out", folder)
        return [np.load(path) for path in sorted(folder.glob("out*.npy"))]
