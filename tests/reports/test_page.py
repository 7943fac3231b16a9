"""The HTML report, in headless Chromium."""

import contextlib
import random
import shutil

import pytest

from harness import BUILD, records, seam
from reports import samples

CHARTS = "[...document.querySelectorAll(selector)].map((canvas) => Chart.getChart(canvas))"


@pytest.fixture(scope="module")
def browser():
    api = pytest.importorskip("playwright.sync_api")
    if not shutil.which("chromium"):
        pytest.skip("chromium is not installed")
    with api.sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@contextlib.contextmanager
def report(browser, *args):
    """Opens the report on these files. It must ask for nothing else, and complain of nothing."""
    out = args[0].with_name("report.html")
    seam("report", *args, "--out", out)
    page = browser.new_page(offline=True)
    requests, complaints = [], []
    page.on("request", lambda request: requests.append(request.url))
    for event in ("console", "pageerror", "dialog"):
        page.on(event, complaints.append)
    page.goto(out.as_uri())
    yield page
    assert requests == [out.as_uri()]
    assert not complaints
    page.close()


@pytest.fixture(scope="module")
def page(browser, tmp_path_factory):
    folder = tmp_path_factory.mktemp("eventful")
    files = samples.eventful_run(folder / "run.jsonl"), samples.eventful_bench(folder / "b.json")
    with report(browser, *files, "--baseline", "slow") as opened:
        yield opened


def text(page, selector):
    return " ".join(page.inner_text(selector).split())


def open_folds(page):
    page.evaluate("document.querySelectorAll('details').forEach((fold) => fold.open = true)")
    page.wait_for_function("() => !document.querySelector('details[open] > summary:only-child')")


def strip(page, op):
    """The measure of a cause's close-up, and the sizes that have a failing and a passing bar."""
    card = page.locator(".cause", has_text=f"{op} on").get_attribute("id")
    measure, labels, failed, passed = page.evaluate(
        f"""(selector) => {{ const [{{ data, options }}] = {CHARTS};
            return [options.scales.x.title.text, data.labels, ...data.datasets.map((d) => d.data)];
        }}""",
        f"#{card} .strip canvas",
    )
    sizes = [int(label.replace(",", "")) for label in labels]
    pick = [[n for n, bar in zip(sizes, bars, strict=True) if bar] for bars in (failed, passed)]
    return measure, *pick


def test_opens_with_the_verdict_and_the_fastest(page):
    order = page.eval_on_selector_all("main > *", "(parts) => parts.map((part) => part.id)")
    assert order[:4] == ["verdict", "fastest", "matrix", "failures"]
    assert "Failed: 579 cases on mine, from 4 causes" in text(page, "#verdict h1")
    assert "fast 10.0 GB/s · 50% slow 2.50 GB/s · 13%" in text(page, "#fastest")
    assert "✕ wrong: cheat" in text(page, "#fastest")


def test_every_chart_is_drawn(page):
    inked = page.evaluate(
        f"""(selector) => {CHARTS}.map(({{ ctx, canvas }}) => ctx.getImageData(
            0, 0, canvas.width, canvas.height).data.filter((v, i) => i % 4 == 3 && v).length)""",
        "canvas",
    )
    assert len(inked) >= 10
    assert min(inked) > 1000


def test_pictures_show_the_seam(page):
    assert strip(page, "reduce_by_key") == ("elements", [*range(129, 197)], [*range(97, 129)])
    assert strip(page, "histogram") == ("bins", [*range(65, 133)], [*range(33, 65)])
    failing = page.evaluate(
        f"(selector) => {CHARTS}[0].data.datasets[0].data.map(({{x, y}}) => [y, x])", ".map canvas"
    )
    shapes = [[rows, columns] for rows in range(1, 20) for columns in range(1, 70)]
    assert failing == [[r, c] for r, c in shapes if r in (9, 17) or c in (33, 65)]


def test_nothing_is_hidden(page):
    open_folds(page)
    matrix = text(page, "#matrix")
    for words in ("✕ 271 failed 529 passed", "◆ 1 expected", "1 flaky", "none ran 2 unsupported"):
        assert words in matrix
    for words in ("1 skipped", "needs 64 GiB", "no sort", "cuda was not checked: no CUDA driver"):
        assert words in matrix
    for words in ("bug 12", "did not repeat", "./mine.so --case reduce_by_key/i32+f32/129/"):
        assert words in text(page, "#failures")


def test_figures_speed_ups_and_cliffs(page):
    open_folds(page)
    open_folds(page)
    assert "fast 2²⁰ 839 µs ±0% 1.25 G/s 10.0 GB/s 50%" in text(page, "#throughput")
    assert "cheat 2²⁰ ✕ wrong: values[3] is 0" in text(page, "#throughput")
    assert "scan.sum.i32 2²⁰ 4 times faster 839 µs 3.36 ms ✕ wrong" in text(page, "#speed-ups")
    page.select_option("#speed-ups select", "fast")
    assert "839 µs 4 times slower" in text(page, "#speed-ups")
    assert "slow 2.50 GB/s at 2¹⁶ 1.00 GB/s at 2¹⁶+1 2.50 times" in text(page, "#cliffs")


@pytest.mark.parametrize(
    ("metric", "fast", "roof"),
    [("elements/s", 1.25e9, 2.5e9), ("share of the roof", 0.5, 1), ("time", 8.389e-4, 4.194e-4)],
)
def test_throughput_is_drawn_against_the_roof(page, metric, fast, roof):
    page.select_option("#throughput select", metric)
    heights = page.evaluate(
        f"""(selector) => Object.fromEntries({CHARTS}[0].data.datasets.map(
            ({{ label, data }}) => [label, data.at(-1).y]))""",
        "#workload-0-0 canvas",
    )
    assert [heights["fast"], heights["roof"]] == pytest.approx([fast, roof], rel=1e-3)
    assert heights["cheat"] is None


def test_a_comparison_opens_with_its_answer(browser, tmp_path):
    timings = [samples.timing("copy", label, 4096, 99) for label in ("mine-driver", "mine")]
    timings += [samples.timing(w, "theirs", n, 11, 0) for w in ("scan", "sort") for n in (8, 4096)]
    timings += [samples.timing(w, "mine", n, 1, 0) for w, n in [("scan", 8), ("scan", 4096)]]
    timings += [samples.timing("hash", "theirs", 8, 1), samples.timing("hash", "mine", 9, 1)]
    declined = {f"sort/mine/{n}": "unsupported: no sort" for n in (8, 4096)}
    declined["hash/theirs/9"] = "unsupported: declined"
    path = samples.write_bench(tmp_path / "b", timings, **samples.left_out(declined))
    with report(browser, path) as page:
        assert text(page, "main").startswith(
            "Use theirs for what it supports: mine is 11 times slower on scan at 2¹²."
        )
        assert "n = 2¹²: mine is 11 times slower" in text(page, "#fastest")
        assert "sort ✓ ran declined no sort hash 1 of 2 sizes declined at 9 ✓" in text(
            page, "#support"
        )
        for section in ("#fastest", "#speed-ups", "#support"):
            assert "copy" not in page.locator(f"{section} :is(h4, th)").all_inner_texts()
        lines = page.evaluate(
            f"(selector) => {CHARTS}[0].data.datasets.map((d) => d.label)", "canvas"
        )
        assert lines == ["mine", "theirs", "roof"]


def test_noise_ranks_nothing_and_whiskers_stay_inside(browser, tmp_path):
    timings = [samples.timing("w", "a", 8, 1, 2, noisy=1), samples.timing("w", "b", 8, 900, 2)]
    with report(browser, samples.write_bench(tmp_path / "b", timings, seam_noisy="yes")) as page:
        assert text(page, "main").startswith("There is no winner: the run is noisy.")
        assert page.locator(".place.first").count() == 0
        assert "times" not in text(page, "#fastest") + text(page, "#speed-ups")
        assert "too noisy" in text(page, "#cliffs")
        low, high, ends = page.evaluate(
            f"""(selector) => {{ const [{{ scales, data }}] = {CHARTS};
                const ends = data.datasets.flatMap((d) => d.data[0].quartiles);
                return [scales.y.min, scales.y.max, ends];
            }}""",
            "canvas",
        )
        assert low < min(ends) < max(ends) < high


def test_dark_and_narrow(page):
    light = page.evaluate("Chart.defaults.color")
    page.set_viewport_size({"width": 360, "height": 700})
    page.emulate_media(color_scheme="dark")
    page.wait_for_function("(light) => Chart.defaults.color != light", arg=light)
    background = page.evaluate("getComputedStyle(document.body).backgroundColor")
    assert max(map(int, background[4:-1].split(","))) < 50
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_markup_stays_text(browser, tmp_path):
    name = samples.MARKUP
    label = name.replace("/", "")
    cases = samples.sweep(range(4), bool, impl=name, op=name, message=name)
    lines = [*cases, samples.cause(cases, [name], name, vector=name)]
    lines.append(samples.case(9, "skipped", impl=name, message=name))
    run = samples.write_run(tmp_path / "r", lines, impls=[name], absent=[(name, name)], host=name)
    timings = [samples.timing(label, label, 8, 1), samples.untimed(label, "b", 8, name)]
    bench = samples.write_bench(tmp_path / "b", timings, host_name=name)
    with report(browser, run, bench) as page:
        open_folds(page)
        assert page.locator("img").count() == 0
        assert page.locator("script").count() == 3
        assert name in page.title()
        for section in ("#verdict", "#matrix", "#failures", "#throughput", "#sources"):
            assert name in text(page, section)


def test_conditions_choose_the_cases_in_a_picture(browser, tmp_path):
    bins = {"bins": 2, "max": 4}
    conditions = {
        "scan_by_key": ("type=i32|f64", {"types": ["u32", "i32"]}, {"types": ["i32", "f32"]}),
        "sort": ("other_type=i32", {"types": ["f32", "i32"]}, {"types": ["i32"]}),
        "reduce": (
            "layout=reversed",
            {"settings": "layout=reversed"},
            {"settings": "layout=mixed"},
        ),
        "scan": ("layout=dense", {"settings": "fill=small"}, {"settings": "layout=reversed"}),
        "hash": ("layout!=dense", {"settings": "layout=stepped"}, {}),
        "select": ("offset>0", {"settings": "offset=3"}, {"settings": "out_offset=3"}),
        "histogram": ("min=0.5", {"params": bins | {"min": 0.5}}, {"params": bins | {"min": 1}}),
    }
    lines = []
    for op, (where, guilty, innocent) in conditions.items():
        plain = {"op": op, "params": {}, "types": ["i32", "u8"] if op == "select" else ["i32"]}
        failing = samples.sweep(range(6), lambda n: n > 2, **plain | guilty)
        lines += failing + samples.sweep(range(9), **plain | innocent)
        lines.append(samples.cause(failing, ["variant=threads=3", "n>2", "rank=1", where]))
    with report(browser, samples.write_run(tmp_path / "r", lines)) as page:
        for op in conditions:
            assert strip(page, op)[1:] == ([3, 4, 5], [0, 1, 2]), op


def test_a_planted_fault_from_check_to_page(browser, tmp_path):
    impl = f"{BUILD}/faults/planted.so:fault=reduce_by_key.count_mapped_twice,tile=128"
    results, bench = tmp_path / "results.jsonl", tmp_path / "bench.json"
    check = ["--suite", "quick", "--op", "reduce_by_key", "--match", "combine=count"]
    seam("check", "--impl", impl, *check, "--out", results, cwd=tmp_path, expect=1)
    timed = ["--workload", "reduce_by_key.count.i32", "--size", 4096, "--repetitions", 3]
    seam("bench", "--impl", impl, "--impl", "reference", *timed, "--out", bench, expect=1)
    (cause,) = records(results, "cause")
    with report(browser, results, bench) as page:
        assert cause["pattern"] in text(page, "#verdict")
        assert cause["replay"] in text(page, "#failures")
        _, failed, passed = strip(page, "reduce_by_key")
        assert min(failed) > 128 > min(passed)
        assert "✕ wrong: planted" in text(page, "#fastest")


def test_a_failure_that_needs_certain_data_is_drawn_along_its_axis(browser, tmp_path):
    draw = random.Random(1)
    cases = [
        samples.case((n, draw.choice([1, 1, 2, 3, 7])), "fail" if bad else "pass")
        for n in [*range(500)] * 4
        for bad in [n > 128 and draw.random() < 0.3]
    ]
    with report(browser, samples.write_run(tmp_path / "r", cases)) as page:
        assert strip(page, "scan")[0] == "length along the axis"


def test_unfinished_runs(browser, tmp_path):
    head = [samples.header(), *samples.sweep(range(5), op="sort")]
    with report(browser, samples.write_records(tmp_path / "passing", head)) as page:
        assert "Incomplete" in text(page, "#verdict h1")
        assert "✓" not in text(page, "main")
    failing = samples.sweep(range(9), lambda n: n > 4)
    with report(browser, samples.write_records(tmp_path / "failing", head + failing)) as page:
        assert page.locator(".cause .tag").all_inner_texts() == ["4 cases", "not diagnosed"]
        assert strip(page, "scan")[1] == [5, 6, 7, 8]
