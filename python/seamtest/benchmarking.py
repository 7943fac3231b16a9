"""`seamtest.bench`."""

from __future__ import annotations

import json
import re
import statistics
import sys
import tempfile
import warnings
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Literal

from seamtest import session
from seamtest.definition import Definition
from seamtest.kernel import Kernel
from seamtest.pickling import pack
from seamtest.verdict import CoverageWarning, NoiseWarning, NotChecked


@dataclass(frozen=True)
class Timing:
    """The medians over the repetitions of one kernel on one workload."""

    seconds: float  # of one call
    bytes_per_second: float
    flops_per_second: float | None  # if the operation declares its work
    repetitions: tuple[float, ...]  # the seconds of a call in each
    noisy: bool = False  # it or its run never settled, so it ranks nothing

    @staticmethod
    def from_entries(entries: list[dict[str, Any]], in_noisy_run: bool = False) -> Timing:
        def median(member: str) -> float:
            return float(statistics.median(entry.get(member, 0) for entry in entries))

        unit = {"ns": 1e-9, "us": 1e-6, "ms": 1e-3, "s": 1}[entries[0]["time_unit"]]
        return Timing(
            median("real_time") * unit,
            median("bytes_per_second"),
            median("flops_per_second") or None,
            tuple(entry["real_time"] * unit for entry in entries),
            in_noisy_run or bool(median("noisy")),
        )


def bench(
    kernels: Mapping[str, Callable[..., Any]],
    *,
    against: Definition | str,
    workloads: str | Iterable[str],
    arrays: Literal["numpy", "torch", "cupy"] | None = None,
    device: str | int | None = None,
    repetitions: int = 9,
) -> dict[str, dict[str, Timing]]:
    """Times kernels side by side, prints the table, and returns `figures[workload][label]`.

    Each result is checked: a wrong one raises an AssertionError, as a remembered one does. A kernel
    that cannot be timed on any workload raises NotChecked. Noisy times draw a NoiseWarning.

    kernels: the functions by their labels, called as `check` calls them.
    workloads: case ids, such as `"rms_norm/f32/M=4096,N=8192"`. The operation may be left out.
    against, arrays, device: as for `check`. Triton's kernels need a GPU.
    repetitions: how often each is timed.
    """
    __tracebackhide__ = True
    if not isinstance(kernels, Mapping) or not kernels or not all(map(callable, kernels.values())):
        raise TypeError('give the kernels by their labels, as in {"mine": my_kernel}')
    if arrays == "jax" or device == "ptx":  # type: ignore[comparison-overlap]
        raise ValueError("JAX's copies and the PTX emulator would spoil the times")
    operation = session.operation_name(against)
    library = session.choose_arrays(arrays, against)
    chosen = session.choose_device(device, library).replace("interpreter", "cpu")
    figures: dict[str, dict[str, Timing]] = {}
    with tempfile.TemporaryDirectory(prefix="seam-") as folder:
        run = session.Session(folder, operation)
        labels: dict[str, str] = {}  # the user's, by those of the files
        for label, function in kernels.items():
            stem = session.fit_for_file(str(label))
            while f"seam_{stem}" in labels:
                stem += "_"
            labels[f"seam_{stem}"] = label
            subject = Kernel(function, library, chosen)
            run.add_kernel(stem, pack(subject, f"the kernel {label}", advice=""))
        if isinstance(against, Definition):
            run.add_definition(pack(against, f"the definition of {operation}", advice=""))
        # Cold workers, whose libraries start their threads as they do in any program.
        environment = {**subject.environment(), "SEAM_PYTHON": sys.executable}
        for workload in [workloads] if isinstance(workloads, str) else workloads:
            is_whole = workload.lower().startswith(operation.lower() + "/")
            case = workload if is_whole else f"{operation}/{workload}"
            figures[workload] = time_case(run, case, repetitions, labels, environment)
    for label in kernels:
        if not any(label in timed for timed in figures.values()):
            raise NotChecked(f"{label} was timed on no workload")
    return figures


def time_case(
    run: session.Session,
    case: str,
    repetitions: int,
    labels: dict[str, str],
    environment: dict[str, str],
) -> dict[str, Timing]:
    __tracebackhide__ = True
    path = run.folder / "bench.json"
    command = ["bench", f"--workload={case}", f"--repetitions={repetitions}", f"--out={path}"]
    path.unlink(missing_ok=True)
    status, output, errors = run.run(command, environment)
    # A kernel may decline one workload of several.
    if status not in (0, 1) and "nothing was timed on " not in errors:
        raise NotChecked(f"{case} was not timed: {errors.strip() or output.strip()}")
    entries: dict[str, list[dict[str, Any]]] = {}
    file = json.loads(path.read_text(encoding="utf-8"))
    for entry in file["benchmarks"]:
        workload, stem = entry["name"].split("/")[:2]
        if entry["run_type"] == "iteration" and stem in labels and workload != "copy":
            entries.setdefault(labels[stem], []).append(entry)
    failures = {
        f"{label} fails {case}: {entry['error_message']}"
        for label, own in entries.items()
        for entry in own
        if entry.get("error_occurred")
    }
    if status == 1:
        raise AssertionError("\n".join(sorted(failures)) or output)
    for caution in re.findall(r"^seam: warning: (seam_\w+): (its clock .*)", errors, re.MULTILINE):
        warnings.warn(f"{labels[caution[0]]}: {caution[1]}", NoiseWarning, stacklevel=3)
    table = output.partition("\n\n")[0]
    print(
        re.sub(
            r"\bseam_\w+", lambda stem: str(labels.get(stem[0], stem[0])).ljust(len(stem[0])), table
        )
    )
    for label in labels.values():
        if label not in entries:
            warnings.warn(f"{label} was not timed on {case}", CoverageWarning, stacklevel=3)
    is_noisy = file["context"]["seam_noisy"] == "yes"
    timings = {
        label: Timing.from_entries(entries[label], is_noisy)
        for label in labels.values()
        if label in entries
    }
    if noisy := [str(label) for label, timing in timings.items() if timing.noisy]:
        message = f"the times of {', '.join(noisy)} on {case} are noisy, and rank nothing"
        warnings.warn(message, NoiseWarning, stacklevel=3)
    return timings
