"""Makes results files and benchmark files whose every figure is known."""

import json
import random

MARKUP = "</script><img src=x onerror=alert(1)><!-- \"'&amp; ]]> @data@ |*a*`b`[c](d) @you"


def header(impls=("mine",), absent=(), host="node1", device="Test CPU", **plan):
    return {
        "record": "header",
        "format": "seam-results",
        "version": 1,
        "seam": "0.1.0",
        "commit": "1a2b3c4",
        "machine": {"host": host, "cpu": "Test CPU", "system": "Linux", "compiler": "GNU"},
        "impls": [{"impl": name, "spec": f"./{name}.so", "device": device} for name in impls],
        "absent": [{"impl": name, "reason": reason} for name, reason in absent],
        "plan": {"suite": "quick", "seed": 1, "shard": 1, "shards": 1, "fingerprint": "f1"} | plan,
    }


def case(shape, status="pass", impl="mine", op="scan", types=("i32",), settings="", **more):
    shape = [shape] if isinstance(shape, int) else list(shape)
    params = more.pop("params", {"combine": "sum", "axis": 0})
    parts = [op, "+".join(types), "x".join(map(str, shape))]
    parts += [",".join(f"{name}={value}" for name, value in params.items()), settings]
    record = {"impl": impl, "op": op, "case": "/".join(filter(None, parts)), "status": status}
    return record | {"shape": shape, "types": list(types), "params": params} | more


def sweep(sizes, fails=lambda n: False, **options):
    return [
        case(n, "fail", **{"message": f"wrong at {n}"} | options)
        if fails(n)
        else case(n, **{key: value for key, value in options.items() if key != "expected"})
        for n in sizes
    ]


def cause(cases, where=(), pattern="", **more):
    """The record for the failures among `cases`."""
    failures = [each for each in cases if each["status"] in ("fail", "crash", "timeout")]
    first = {key: failures[0].get(key, "") for key in ("impl", "op", "case", "shape", "message")}
    replay = f"seam check --impl ./{first['impl']}.so --case {first['case']}"
    found = {"count": len(failures), "where": list(where), "pattern": pattern, "replay": replay}
    return {"record": "cause"} | first | found | more


def end(**more):
    return {"record": "end", "stopped": False, "exit": 0, "problems": []} | more


def write_records(path, records):
    with path.open("w", encoding="utf-8") as file:
        file.writelines(json.dumps(record, separators=(",", ":")) + "\n" for record in records)
    return path


def write_run(path, records, **options):
    """A finished run."""
    return write_records(path, [header(**options), *records, end()])


def timing(workload, label, n, gigabytes, noise=0.01, repetitions=9, seed=0, **more):
    """The entries of a benchmark that moves 8 bytes an element at about this many GB/s."""
    draw = random.Random(f"{workload}{label}{n}{seed}")
    times = [8 * n / (gigabytes * 1e9) * draw.lognormvariate(0, noise) for _ in range(repetitions)]
    name = f"{workload}/{label}/{n}/iterations:1/manual_time"
    entries = [
        {"name": name, "run_type": "iteration", "real_time": seconds * 1e6, "time_unit": "us"}
        | {"bytes_per_second": 8 * n / seconds, "items_per_second": n / seconds}
        | more
        for seconds in times
    ]
    aggregate = {"name": f"{name}_cv", "run_type": "aggregate", "upload_seconds": float("nan")}
    return [*entries, aggregate]


def untimed(workload, label, n, message):
    entry = {"name": f"{workload}/{label}/{n}/manual_time", "run_type": "iteration"}
    failure = {"error_occurred": True, "error_message": message}
    return [entry | failure | {"real_time": 1.0, "time_unit": "ns", "bytes_per_second": 1e15}]


def write_bench(path, timings, **context):
    context = {"host_name": "node1", "seam_format": "1", "seam_cpu": "Test CPU"} | context
    entries = [entry for each in timings for entry in each]
    path.write_text(json.dumps({"context": context, "benchmarks": entries}, indent=2))
    return path


def left_out(reasons):
    """The context that says why these benchmarks, by name, have no time."""
    return {"seam_left_out": json.dumps(reasons)}


def eventful_run(path):
    """Three diagnosed causes, an expected one, a flaky one, and cases that did not run."""
    by_key = {"op": "reduce_by_key", "types": ("i32", "f32")}
    counts = sweep(range(400), lambda n: n > 128, params={"combine": "count", "axis": 0}, **by_key)
    images = [
        case((rows, columns), "fail" if bad else "pass", op="gradient", params={})
        for rows in range(1, 20)
        for columns in range(1, 70)
        for bad in [columns in (33, 65) or rows in (9, 17)]
    ]
    bins = [
        case(5000 + n % 7, "fail" if n > 64 else "pass", op="histogram", params={"bins": n})
        for n in range(1, 200)
    ]
    known = sweep(range(50), lambda n: n == 7, op="sort", expected="bug 12")
    flaky = [case(9, "crash", op="hash", message="SIGSEGV", flaky=True)]
    records = [*counts, *sweep(range(400), **by_key), *images, *bins, *known, *flaky]
    records += sweep(range(30), impl="good") + sweep(range(30))
    records += [case(n, "unsupported", impl="good", op="sort", message="no sort") for n in (1, 2)]
    records += [case(1 << 33, "skipped", message="needs 64 GiB")]
    records += [
        cause(counts, ["combine=count"], "passes up to 128 elements, fails from 129"),
        cause(images, [], "fails at 32k+1 columns and 8k+1 rows"),
        cause(bins, [], "fails from 65 bins"),
        cause(known, [], "fails at 7", expected="bug 12"),
        cause(flaky, flaky=True),
    ]
    return write_run(path, records, impls=("good", "mine"), absent=[("cuda", "no CUDA driver")])


def eventful_bench(path):
    """`fast` has half the roof and 4 times the speed of `slow`, which has a cliff at 2^16+1."""
    sizes = (1 << 10, 1 << 16, (1 << 16) + 1, 1 << 20)
    timings = [timing("copy", "memcpy", n, 10, noise=0) for n in sizes]
    timings += [timing("copy", "memcpy-threads", n, 20, noise=0) for n in sizes]
    for workload in ("scan.sum.i32", "scan.sum.i32.strided"):
        timings += [timing(workload, "fast", n, 10, noise=0) for n in sizes]
    timings += [timing("scan.sum.i32", "slow", n, 1 if n % 2 else 2.5, noise=0) for n in sizes]
    timings += [untimed("scan.sum.i32", "cheat", 1 << 20, "wrong: values[3] is 0")]
    return write_bench(path, timings)
