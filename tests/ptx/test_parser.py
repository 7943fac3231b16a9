"""PTX written by hand, through <seam/ptx.h>. None of this needs the CUDA toolkit."""

import re

import pytest

from harness import ROOT
from ptx.by_hand import FINDING, HEADER, OK, UNSUPPORTED, run


def kernel(body):
    """The body is on line 6."""
    registers = ".reg .b64 out; .reg .b32 r<4>; .reg .pred q; ld.param.u64 out, [p];"
    return f"{HEADER}.entry k(.param .u64 p) {{\n{registers}\n{body}\n}}\n"


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("wgmma.fence.sync.aligned;", "the instruction 'wgmma' is unknown"),
        ("add.fancy.s32 r0, r0, 1;", "'.fancy' in 'add.fancy.s32' is unknown"),
        ("add.rn.rz.f32 r0, r0, r0;", "'add.rn.rz.f32' is not a supported form of add"),
        ("mul.s32 r0, r0, r0;", "'mul.s32' is not a supported form"),
        ("add.s32 r0, r0;", "expected ',', not ';'"),
        ("add.s32 r0, r0, r0, r0;", "expected ';', not ','"),
        ("add.s32 r4, r0, 1;", "expected a declared register, not 'r4'"),
        ("add.s32 1, r0, 1;", "expected a declared register, not '1'"),
        ("mov.u32 r0, %pm0;", "'%pm0' is not declared"),
        ("mov.u32 r0, 12x;", "'12x' is not a valid number"),
        ("mov.f32 r0, 0f3F80;", "'0f3F80' is not a valid number"),
        ("@r0 bra end; end:", "not a predicate"),
        ("{ inner: } bra inner;", "there is no label 'inner'"),
        ("twice: twice:", "the label 'twice' is defined twice"),
        ("ld.global.v2.u32 {r0, r1, r2}, [out];", "the wrong number of values"),
        ("st.param.u64 [p], out;", "parameters cannot be written"),
        (".reg .b32 out;", "'out' is declared twice"),
        (".reg .b128 wide;", "a scalar type of up to 64 bits"),
        (".shared .b8 vast[200000];", "'vast' passes the limit"),
        ("/* never closed", "this comment never ends"),
        ("add.s32 r0, r0, é;", "unexpected byte 0xc3"),
        ("\0", "unexpected byte 0x00"),
    ],
)
def test_bad_ptx_is_refused_with_its_line(body, cause):
    status, message, _ = run(kernel(body))
    assert status == UNSUPPORTED and message.startswith("t.ptx:6: ") and cause in message


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "t.ptx:1: expected '.version', but the text ends"),
        (HEADER.replace("64", "32"), "t.ptx:3: expected '64', not '32'"),
        (HEADER + ".tex .u64 t;", "t.ptx:4: expected a variable or a function, not '.tex'"),
        (HEADER + ".entry k() {\n", "t.ptx:4: this '{' is never closed"),
        (HEADER + ".entry other() {}", "t.ptx has no kernel 'k' of 1 parameters"),
    ],
)
def test_a_bad_module_is_refused(text, message):
    assert run(text)[:2] == (UNSUPPORTED, message)


def test_inner_scopes_hide_names_and_modifiers_come_in_any_order():
    body = """mov.u32 r1, 1; { .reg .b32 r1; mov.u32 r1, 5; bra on; on: st.u32.global [out], r1; }
              { bra on; st.global.u32 [out], 9; on: st.global.volatile.u32 [out+4], r1; }
              exit; st.global.u32 [out+8], 9;"""
    for line_end in ["\n", "\r\n"]:
        assert run(kernel(body).replace("\n", line_end)) == (OK, "", [5, 1, 0, 0])


@pytest.mark.parametrize(
    ("body", "report"),
    [
        ("trap;", "trap: thread (0,0,0) of block (0,0,0) aborts the kernel"),
        ("brkpt;", "trap: "),
        ("st.global.u32 [out+16], 1;", "writes 4 bytes at byte 16 of out, past the end of its 16"),
        ("ld.u32 r0, [0];", "at 0x0, which is a null pointer"),
        ("ld.global.u32 r0, [out]; setp.eq.u32 q, r0, 0; spin: @q bra spin;", "deadlock: "),
    ],
)
def test_without_source_lines_a_report_names_the_line_of_ptx(body, report):
    status, message, _ = run(kernel(body))
    assert status == FINDING and message.startswith("t.ptx:6: ") and report in message


def test_a_long_loop_is_no_deadlock():
    body = """mov.u32 r0, 0; on: add.u32 r0, r0, 1; setp.lt.u32 q, r0, 5000000; @q bra on;
              st.u32 [out], r0;"""
    assert run(kernel(body)) == (OK, "", [5000000, 0, 0, 0])


def test_a_report_leaves_the_toolkits_headers_for_the_users_line():
    body = """.loc 1 7 1
              .loc 1 3 1, function_name f, inlined_at 1 7 1
              .loc 2 99 1, function_name g, inlined_at 1 3 1
              trap;"""
    files = '.file 1 "/project/mine.cu"\n.file 2 "/cuda/targets/x86_64-linux/include/theirs.h"\n'
    places = re.findall(r"^(\S+):(\d+):", run(kernel(body) + files)[1], re.M)
    assert places == [("/project/mine.cu", "3"), ("/project/mine.cu", "7")]


@pytest.mark.parametrize("name", ["calls", "loops", "matrices"])
def test_the_fuzzers_seeds_are_accepted(name):
    text = (ROOT / "tests" / "fuzz" / "corpus" / "ptx" / name).read_text(encoding="utf-8")
    assert run(text.replace("k()", "k(.param .u64 p)"), threads=32)[0] != UNSUPPORTED
