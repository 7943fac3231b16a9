"""TAP as `prove` reads it."""

import subprocess

from checking import check

FAULT = {"slot": "run", "does": "refuse", "at": 17}


def prove(folder, text):
    (folder / "run.tap").write_text(text)
    command = ["prove", "--exec", "cat", "run.tap"]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    assert "Parse errors" not in done.stdout or "Bailout" in done.stdout, done.stdout
    return done.returncode == 0


def test_one_point_per_operation_and_type(tmp_path):
    text = check(tmp_path, "--tap", expect=0, declines="f16").stdout
    assert prove(tmp_path, text)
    assert text.startswith("TAP version 13\n") and text.endswith("\n1..12\n")
    assert [line.split()[5] for line in text.splitlines() if "# SKIP" in line] == ["f16:"]


def test_a_plugins_text_is_never_a_directive(tmp_path):
    text = check(tmp_path, "--tap", name="evil # TODO \\# SKIP\nok 99", **FAULT).stdout
    assert not prove(tmp_path, text)
    assert "\nok 99" not in text and "\nok 7\n" not in text and "replay: " in text


def test_what_a_plugin_prints_stays_out_of_the_stream(tmp_path):
    done = check(tmp_path, "--tap", expect=0, slot="run", does="print")
    assert "planted" in done.stderr and "planted" not in done.stdout
    assert prove(tmp_path, done.stderr + done.stdout.removeprefix("TAP version 13\n"))


def test_a_known_failure_is_a_todo(tmp_path):
    (tmp_path / "known.txt").write_text("fail select 17 # seventeen\n")
    text = check(tmp_path, "--tap", "--expect", "known.txt", expect=0, **FAULT).stdout
    assert "# TODO seventeen" in text and prove(tmp_path, text)


def test_unmet_support_is_a_failing_point(tmp_path):
    (tmp_path / "known.txt").write_text("require select f16\n")
    text = check(tmp_path, "--tap", "--expect", "known.txt", declines="f16").stdout
    assert not prove(tmp_path, text)


def test_nothing_run_bails_out(tmp_path):
    for settings in ({"declines": "all"}, {"abi": 9}):
        text = check(tmp_path, "--tap", expect=2, **settings).stdout
        assert "\nBail out! " in text and not prove(tmp_path, text)
    assert "\nBail out! unknown" in check(tmp_path, "--op", "bogus", "--tap", expect=2).stdout
