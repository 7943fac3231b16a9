"""The check of the generated code finds what it is there to find."""

import pytest
from dense_paths import Need, faults
from ptx_loops import kernels_of

WIDE = "ld.global.v4.u32 {%r1, %r2, %r3, %r4}, [%rd1];"
NEED = Need("kernel", ("sum_f32",))


def faults_in(*body, need=NEED):
    """%p1 depends on a parameter alone, %r9 is the sum, and the body is inlined from sum_f32."""
    lines = "\n".join(body)
    ptx = f""".entry kernel(.param .u32 kind)
{{
ld.param.u32 %r8, [kind];
setp.eq.s32 %p1, %r8, 0;
mov.u64 %rd1, 0;
mov.u32 %r9, 0;
$L__loop:
.loc 1 2 3, function_name $L__info_string0, inlined_at 1 9 9
{lines}
add.s64 %rd1, %rd1, 16;
setp.lt.s64 %p2, %rd1, 4096;
@%p2 bra $L__loop;
ret;
}}
.section .debug_str
{{
$L__info_string0:
.b8 {",".join(map(str, b"sum_"))}
.b8 {",".join(map(str, b"f32"))},0
}}
"""
    return list(faults(need, kernels_of(ptx)))


def skipped_if(predicate):
    return [f"@{predicate} bra $L__skip;", "add.s32 %r9, %r9, %r1;", "$L__skip:"]


@pytest.mark.parametrize(
    "body",
    [
        ["add.s32 %r9, %r9, %r1;"],
        ["setp.gt.u32 %p3, %r1, %r8;", "selp.b32 %r9, %r1, %r9, %p3;"],
        ["setp.lt.s64 %p3, %rd1, 64;", *skipped_if("%p3")],
    ],
)
def test_a_loop_may_decide_by_its_data_and_its_position(body):
    assert faults_in(WIDE, *body) == []


@pytest.mark.parametrize(
    "body",
    [
        skipped_if("%p1"),
        ["selp.b32 %r9, %r1, %r9, %p1;"],
        ["@!%p1 mul.lo.s32 %r9, %r9, %r1;"],
        ["ld.param.u32 %r7, [kind];", "setp.eq.s32 %p3, %r7, 1;", *skipped_if("%p3")],
    ],
)
def test_a_decision_by_a_parameter_is_found(body):
    (fault,) = faults_in(WIDE, *body)
    assert "decides the same thing" in fault


@pytest.mark.parametrize("load", ["ld.global.u32 %r1", "ld.global.v2.u32 {%r1, %r2}"])
def test_a_narrow_load_is_found(load):
    (fault,) = faults_in(f"{load}, [%rd1];")
    assert "no 16-byte load" in fault


def test_a_missing_loop_or_kernel_is_found():
    assert faults_in(WIDE, need=Need("kernel", ("sum_f16",))) == [
        "no loop comes from sum_f16 in kernel"
    ]
    assert faults_in(WIDE, need=Need("other")) == ["no kernel is named other"]
