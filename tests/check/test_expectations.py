"""Known failures and required support."""

import pytest

from checking import assert_one_line, cases, check

FAULT = {"slot": "run", "does": "wrong", "at": 17}
CLEAN = "version 1\nfail select n=17 # the café bug\nrequire select f16\n"


def expecting(folder, text, *args, **options):
    (folder / "known.txt").write_bytes(text if isinstance(text, bytes) else text.encode())
    return check(folder, "--expect", "known.txt", *args, **options)


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        "\n  # a comment\n\n\tFAIL  Select\tN=17   #  the café bug  \n\n Require SELECT F16",
    ],
)
def test_a_known_failure_passes_however_the_file_was_saved(text, tmp_path):
    expecting(tmp_path, text, expect=0, **FAULT)
    assert {case["expected"] for case in cases(tmp_path, "fail")} == {"the café bug"}


def test_a_new_failure_beside_a_known_one_fails(tmp_path):
    done = expecting(tmp_path, "fail select type=i8|u8|f* # known", **FAULT)
    assert "KNOWN" in done.stdout and "FAIL subject" in done.stdout
    expecting(tmp_path, "fail select status=crash # only crashes are known", **FAULT)


def test_a_failure_that_is_gone_is_reported(tmp_path):
    done = expecting(tmp_path, CLEAN + "fail scan # not in this run\n", expect=0)
    assert done.stdout.count("no longer fails") == 1 and "known.txt, line 2" in done.stdout


def test_a_type_that_is_dropped_fails(tmp_path):
    assert "does not support select f16" in expecting(tmp_path, CLEAN, declines="f16").stdout


def test_a_requirement_that_meets_no_case_is_reported_unless_the_run_was_narrowed(tmp_path):
    text = "require select f16\nrequire histogram c64\nrequire select impl=another\n"
    done = expecting(tmp_path, text, plan=["--suite", "quick"], expect=0)
    assert done.stdout.count("note:") == 1
    assert "no case with histogram c64, which known.txt requires on line 2" in done.stdout
    assert "note:" not in expecting(tmp_path, text, expect=0).stdout


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("fial select # typo", "unknown rule 'fial'"),
        ("fail select", "give the reason"),
        ("fail # everything", "say which cases"),
        ("fail selcet # typo", "'selcet'"),
        ("fail select n > 3 # spaces", "'n'"),
        ("fail select n>many # words", "must be a number"),
        ("require select tpye=f16", "'tpye'"),
        ("require select type=f46", "'f46'"),
        ("fail scan combine=mux # typo", "'mux'"),
        ("version 2", "format 2 is newer"),
    ],
)
def test_a_bad_line_is_named_by_number(line, words, tmp_path):
    done = expecting(tmp_path, f"# first\r\n\r\n{line}\r\n", expect=2)
    assert_one_line(done, "known.txt, line 3", words)


def test_a_written_file_accepts_that_run_and_no_worse(tmp_path):
    check(tmp_path, "--write-expect", "first.txt", **FAULT)
    check(tmp_path, "--expect", "first.txt", expect=0, **FAULT)
    check(tmp_path, "--expect", "first.txt", **FAULT | {"at": 16})
    check(tmp_path, "--expect", "first.txt", **FAULT | {"at": 18})
    check(tmp_path, "--expect", "first.txt", declines="f64")
    check(tmp_path, "--expect", "first.txt", "--no-diagnosis", **FAULT | {"does": "crash"})
    assert_one_line(check(tmp_path, "--write-expect", "first.txt", expect=2), "never overwrites")
