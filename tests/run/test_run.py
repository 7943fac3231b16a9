"""`seam run`, and .npy files as people have them."""

import os
import struct

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from checking import SUBJECT, assert_one_line, told
from harness import seam

MATRIX = np.arange(24).reshape(2, 3, 4)


def scan(folder, array, version=None, name="in.npy", **options):
    with open(folder / name, "wb") as file:
        np.lib.format.write_array(file, array, version)
    seam("run", "scan", folder / name, "--out", folder / f"{name} out", **options)
    return np.load(folder / f"{name} out" / "out0.npy")


@pytest.mark.parametrize("version", [(1, 0), (2, 0), (3, 0)])
@pytest.mark.parametrize("order", "CF")
@pytest.mark.parametrize("dtype", ["<i2", ">i2", ">u8", ">f2", ">f8", ">c8", "|i1"])
def test_every_version_order_and_byte_order(version, order, dtype, tmp_path):
    array = (MATRIX * (1 + 2j) if "c" in dtype else MATRIX).astype(dtype, order=order)
    assert_array_equal(scan(tmp_path, array, version), array.cumsum(0))


def test_bool_rank_0_and_empty(tmp_path):
    assert scan(tmp_path, np.array([True, False, True])).tolist() == [1, 1, 2]
    assert scan(tmp_path, np.array(2.5)).tolist() == [2.5]
    assert scan(tmp_path, np.zeros((3, 0, 2), order="F")).shape == (3, 0, 2)


@pytest.mark.parametrize("name", ["día 1 = final.npy", os.fsdecode(b"caf\xe9.npy")])
@pytest.mark.parametrize("locale", ["C", "de_DE.UTF-8"])
def test_any_name_in_any_locale(name, locale, tmp_path):
    options = {"env": os.environ | {"LC_ALL": locale}, "errors": "replace"}
    assert scan(tmp_path, np.array([0.5, 1]), name=name, **options).tolist() == [0.5, 1.5]


def header_only(shape, descr="'<f4'"):
    text = f"{{'descr': {descr}, 'fortran_order': False, 'shape': {shape}, }}\n".encode()
    return b"\x93NUMPY\1\0" + struct.pack("<H", len(text)) + text


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (b"", "empty"),
        (b"1,2,3\n", "not a .npy file"),
        (b"PK\3\4", ".npz"),
        (b"\x93NUMPY\4\0", "version 4"),
        (header_only("(3,)")[:20], "cut off"),
        (header_only("(3,)") + bytes(11), "cut off: it holds 11 of 12 bytes"),
        (header_only("(4000000000,)"), "cut off"),
        (header_only("(4294967296, 4294967296)"), "past the limit of 16 GiB"),
        (header_only("(1099511627776, 0)"), "past the limit of 16 GiB"),
        (header_only("(1, 1, 1, 1, 1, 1, 1)"), "rank is past the limit"),
        (header_only("(-1,)"), "an extent"),
        (header_only("(1,)", "'|O'"), "object arrays"),
        (header_only("(1,)", "[('a', '<f4')]"), "structured arrays"),
        (header_only("(1,)", "'<U3'"), "string arrays"),
        (header_only("(1,)", "'<M8[s]'"), "'<M8[s]' is not supported"),
    ],
)
def test_a_bad_file_is_refused_by_name(content, words, tmp_path):
    (tmp_path / "bad.npy").write_bytes(content)
    done = seam("run", "scan", "bad.npy", "--out", "out", expect=2, cwd=tmp_path)
    assert_one_line(done, "bad.npy", words)
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    ("args", "words"),
    [
        (["scan", "absent.npy"], "No such file"),
        (["scna", "x.npy"], "unknown operation"),
        (["scan", "colour=red", "x.npy"], "no parameter 'colour'"),
        (["scan", "combine=mean", "x.npy"], "unknown combine 'mean'"),
        (["scan", "axis=1", "x.npy"], "axis must be less"),
        (["scan", "init=2", "x.npy"], "init needs has_init=1"),
        (["scan", "x.npy", "--out-type", "f64"], "output type"),
        (["scan", "x.npy", "x.npy"], "too many"),
        (["scan", "x.npy", "--impl", "openmp", "--impl", "reference"], "one --impl"),
        (["select", "x.npy"], "takes 2 inputs"),
        (["gradient", "x.npy"], "rank 2 to 4"),
        (["histogram", "x.npy"], "needs bins="),
        (["histogram", "bins=2", "min=0", "max=0,5", "x.npy"], "must be a number"),
        (["histogram", "bins=2", "min=0", "max=0.1", "x.npy"], "exact in f32"),
        (["histogram", "bins=2", "min=1", "max=1", "x.npy"], "min must be less than max"),
    ],
)
def test_a_bad_call_gets_one_line(args, words, tmp_path):
    np.save(tmp_path / "x.npy", np.ones(3, np.float32))
    assert_one_line(seam("run", *args, "--out", "out", expect=2, cwd=tmp_path), words)


def test_standard_input_must_be_a_file(tmp_path):
    np.save(tmp_path / "x.npy", np.ones(3))
    command = ["run", "scan", "/dev/stdin", "--out", tmp_path]
    with (tmp_path / "x.npy").open("rb") as file:
        seam(*command, stdin=file)
    assert np.load(tmp_path / "out0.npy").tolist() == [1, 2, 3]
    piped = {"input": (tmp_path / "x.npy").read_text("latin-1"), "encoding": "latin-1"}
    assert_one_line(seam(*command, expect=2, **piped), "is a pipe")


def test_an_input_is_never_overwritten(tmp_path):
    np.save(tmp_path / "out0.npy", np.ones(3))
    assert_one_line(seam("run", "scan", "out0.npy", "--out", ".", expect=2, cwd=tmp_path), "input")
    assert np.load(tmp_path / "out0.npy").tolist() == [1, 1, 1]


@pytest.mark.parametrize(
    ("settings", "status", "words"),
    [
        ({"declines": "all"}, 2, "does not support"),
        ({"slot": "run", "does": "crash"}, 1, "crashed in run"),
        ({"slot": "run", "does": "wild_count"}, 1, "the count is"),
    ],
)
def test_a_call_that_goes_wrong_writes_nothing(settings, status, words, tmp_path):
    np.save(tmp_path / "x.npy", np.ones(3, np.uint8))
    command = ["run", "select", "--impl", SUBJECT, "x.npy", "x.npy", "--out", "out"]
    assert_one_line(seam(*command, expect=status, cwd=tmp_path, env=told(**settings)), words)
    assert not (tmp_path / "out").exists()
