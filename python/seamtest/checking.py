"""`seamtest.check` and `seamtest.replay`."""

from __future__ import annotations

import collections
import contextlib
import hashlib
import os
import pickle
import re
import shutil
import sys
import tempfile
import warnings
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from seamtest import session, verdict
from seamtest.definition import Definition, join_words
from seamtest.kernel import Kernel
from seamtest.pickling import pack, unpack
from seamtest.verdict import CoverageWarning, NotChecked, Passed
from seamtest.warm import through_fork_server

if TYPE_CHECKING:
    from seamtest.in_process import Host

DEFAULT_SECONDS = 10
A_DAY = 86400  # the timeout where no call can be ended, and a debugger may hold one
FAILURES = "seam-failures"
REPLAY_FILE = "replay.pickle"


def check(
    kernel: Callable[..., Any],
    *,
    against: Definition | str,
    types: str | Iterable[str] = "",
    where: Callable[..., object] | None = None,
    dense: bool = False,
    match: str | Iterable[str] = "",
    suite: Literal["quick", "standard", "deep", "huge"] | None = None,
    budget: float | None = None,
    case: str | None = None,
    arrays: Literal["numpy", "torch", "cupy", "jax"] | None = None,
    device: str | int | None = None,
    slack: float | None = None,
    timeout: float | None = None,
    in_process: bool = False,
) -> Passed:
    """Checks a kernel, and raises an AssertionError with the smallest failure if it is wrong.

    The kernel gets its inputs by position and the parameters that it names; the others stay at
    their defaults. It returns its results, or names `out` and writes there.

    against: a function that `@seamtest.op` has decorated, or a built-in operation's name.
    types: only these types of the main input, such as `"f16 f32"`.
    where: a function of the extents, parameters and type variables that it names, or of `call`.
    dense: only row-major inputs with no gaps.
    match: terms of `seam check --match`, such as `"N>128"`, which must all hold.
    suite: the cases to draw on, by default `"standard"`. Named with no budget, it is run whole.
    budget: seconds for the cases, by default 10. Shrinking a failure comes on top.
    case: only the case with this id.
    arrays: whose arrays the kernel gets, by default the same as the reference.
    device: `"cpu"`, `"cuda"`, a GPU's number, or `"ptx"` for Triton on the PTX emulator. By
        default a GPU if there is one. On the CPU, Triton's kernels are interpreted.
    slack: multiplies the allowance for rounding errors, in place of the definition's own.
    timeout: the seconds after which one case counts as a hang, by default 30 or more.
    in_process: calls the kernel in this process, so nothing is pickled and nothing is contained.

    Raises NotChecked if there is no verdict, and warns with CoverageWarning of a thin pass.
    """
    __tracebackhide__ = True
    if not callable(kernel):
        raise TypeError(f"the kernel is {kernel!r}, expected a function")
    session.operation_name(against)
    if budget is None and suite is None and case is None:
        budget = DEFAULT_SECONDS
    if slack is not None and not slack > 0:
        raise ValueError(f"slack is {slack!r}, expected a positive number")

    chosen_types = join_words(types).replace(",", " ").split()
    terms = join_words(match).split() + (["type=" + "|".join(chosen_types)] if chosen_types else [])
    values = {"suite": suite, "budget": budget, "case": case, "timeout": timeout, "slack": slack}
    options = [f"--{name}={value}" for name, value in values.items() if value is not None]
    options += [f"--match={term}" for term in terms]
    library = session.choose_arrays(arrays, against)
    function = kernel.reference if isinstance(kernel, Definition) else kernel
    subject = Kernel(
        function, library, session.choose_device(device, library), where, dense, budget
    )
    return Check(subject, against, options, in_process).run()


def replay(
    failure: str | os.PathLike[str],
    kernel: Callable[..., Any] | None = None,
    *,
    debug: bool = False,
) -> Passed:
    """Runs a saved failure in this process, and raises an AssertionError if it still fails.

    failure: the folder that `check` named. It holds a pickle, so trust it as you would a script.
    kernel: takes the place of the one that was saved, as after a fix.
    debug: stops in pdb at the kernel's first line.
    """
    __tracebackhide__ = True
    case, device, packed_kernel, against, slack = pickle.loads(
        (Path(failure) / REPLAY_FILE).read_bytes()
    )
    if device == "interpreter":
        os.environ["TRITON_INTERPRET"] = "1"
    subject = replace(unpack(packed_kernel), budget=None)
    subject.function = kernel or subject.function
    against = against if isinstance(against, str) else unpack(against)
    return Check(subject, against, [f"--case={case}", "--no-diagnosis", *slack], True, debug).run()


@dataclass
class Check:
    kernel: Kernel
    against: Definition | str
    options: list[str]
    in_process: bool
    under_debugger: bool = False

    def run(self) -> Passed:
        __tracebackhide__ = True
        with contextlib.ExitStack() as stack:
            folder = stack.enter_context(tempfile.TemporaryDirectory(prefix="seam-"))
            run = session.Session(folder, session.operation_name(self.against))
            results = run.folder / "results.jsonl"
            command = ["check", f"--op={run.operation}", "--jobs=1", f"--out={results}"]
            command += [f"--failures={folder}/failures", *self.options]
            host = None
            if self.in_process:
                from seamtest.in_process import Host

                host = stack.enter_context(contextlib.closing(Host()))
                command.append(f"--timeout={A_DAY}")
            self.write_files(run, host)
            needed = [] if host else [self.kernel.arrays]
            environment = through_fork_server(self.kernel.environment(), needed)
            status, output, errors = run.run(command, environment, *([host.serve] if host else []))
            output, errors = (
                text.replace(f"seam_{self.name}", self.name) for text in (output, errors)
            )
            if status not in (0, 1):
                raise NotChecked(self.explain(results, errors or output, folder))
            sys.stderr.write(errors)
            if status == 1:
                raise AssertionError(self.describe_failure(results) or output)
            (end,) = verdict.read_records(results, "end")
        for warning in end["warnings"]:
            if warning["kind"] != "run":
                text = warning["text"].replace(f"seam_{self.name}", self.name)
                warnings.warn(text, CoverageWarning, stacklevel=3)
        return Passed.from_end_record(end)

    @property
    def name(self) -> str:
        return session.name_of(self.kernel.function)

    def write_files(self, run: session.Session, host: Host | None) -> None:
        __tracebackhide__ = True
        sent = host.share(self.kernel, self.under_debugger) if host else self.kernel
        run.add_kernel(self.name, pack(sent, f"the kernel {self.name}"))
        if isinstance(self.against, Definition):
            what = f"the definition of {run.operation}"
            try:
                run.add_definition(pack(self.against, what))
            except TypeError:
                if host is None:
                    raise
                run.add_definition(pack(host.share_definition(self.against), what))

    def explain(self, results: Path, said: str, folder: str) -> str:
        """Why there is no verdict, without the names of the files that stood for functions."""
        ends = verdict.read_records(results, "end")
        reasons = [reason for end in ends for reason in (end.get("blame"), *end["problems"])]
        warned = (warning for end in ends for warning in end["warnings"])
        reasons += [warning["text"] for warning in warned if warning["kind"] == "plugin"]
        said = "\n".join(dict.fromkeys(filter(None, reasons))) or said
        said = re.sub(rf"(--define: )?{re.escape(folder)}/\S+\.py(, line \d+)?: ", "", said)
        said = said.replace(f"seam_{self.name}", self.name).removeprefix("seam check: ")
        return f"{self.name} was not checked: {said.strip()}"

    def describe_failure(self, results: Path) -> str:
        causes = verdict.read_records(results, "cause")
        (end,) = verdict.read_records(results, "end")
        counts = collections.Counter[str]()
        for covered in end["coverage"]:
            counts.update(covered["counts"])
        failed = counts["fail"] + counts["crash"] + counts["timeout"]
        operation = session.operation_name(self.against)
        head = f"{self.name} fails {failed} of {failed + counts['pass']} cases of {operation}\n"
        parts = [self.describe_cause(cause) for cause in causes[: verdict.MOST_CAUSES]]
        if len(causes) > len(parts):
            parts.append(f"  and {len(causes) - len(parts)} more causes")
        return head + "\n\n".join(parts) if parts else ""

    def describe_cause(self, cause: dict[str, Any]) -> str:
        vector = Path(cause["vector"]) if cause.get("vector") else None
        try:
            folder = self.save(cause["case"], vector)
            line = f"import seamtest; seamtest.replay({str(folder)!r}, debug=True)"
        except (TypeError, OSError):  # it cannot be pickled, or the folder cannot be written
            line = f"add case={cause['case']!r}, in_process=True to the check, and a breakpoint()"
        return verdict.describe_cause(cause, vector, line)

    def save(self, case: str, vector: Path | None) -> Path:
        against = self.against if isinstance(self.against, str) else pack(self.against, "it")
        kernel = pack(replace(self.kernel), "it")
        test = os.environ.get("PYTEST_CURRENT_TEST") or kernel  # tests may run side by side
        digest = hashlib.sha256(repr((test, case)).encode()).hexdigest()[:8]
        folder = Path(FAILURES, f"{self.name}-{digest}")
        folder.mkdir(parents=True, exist_ok=True)
        if vector:
            shutil.copytree(vector, folder, dirs_exist_ok=True)
        slack = [option for option in self.options if option.startswith("--slack=")]
        (folder / REPLAY_FILE).write_bytes(
            pickle.dumps((case, self.kernel.device, kernel, against, slack))
        )
        return folder
