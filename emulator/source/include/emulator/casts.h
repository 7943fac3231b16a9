/* Makes `(int)x` and `(long)x` saturate under g++ on x86-64, as they do on a GPU. The processor
 * gives the least integer for any float out of range, and g++ has no option to change that, so the
 * assembler is given macros with the names of those instructions.
 *
 * A macro must keep the flags and the stack as they are, so it works in xmm14 and xmm15, which
 * Emulate.cmake withholds from the compiler. Vectorising is off, as it would use other
 * instructions. A cast to an unsigned type cannot be told from a signed one here: src/casts.cpp
 * names those. */
#pragma once

#ifdef EMULATOR_REPLACES_CASTS
__asm__(R"(
.pushsection .rodata
.balign 8
.Lemulator_int_max: .double 2147483647
.Lemulator_two_to_63: .double 9223372036854775808
.popsection

# Each takes a double in xmm15. Too low a value needs nothing, and nor does a NaN, which on a GPU
# also gives the least integer unless a float becomes an int.
.macro emulator_double_to_l result
    movsd .Lemulator_int_max(%rip), %xmm14
    minsd %xmm15, %xmm14
    cvttsd2si %xmm14, \result
.endm
.macro emulator_float_to_l result
    movaps %xmm15, %xmm14
    cmpordsd %xmm14, %xmm14
    andpd %xmm14, %xmm15
    emulator_double_to_l \result
.endm
.macro emulator_double_to_q result
    cvttsd2si %xmm15, \result
    movsd .Lemulator_two_to_63(%rip), %xmm14
    cmplesd %xmm15, %xmm14
    movq \result, %xmm15
    xorpd %xmm14, %xmm15
    movq %xmm15, \result
.endm

# An address such as 4(%rdi,%rax,4) arrives as up to three arguments.
.macro emulator_cast load, convert, a, b, c, d
    .ifnb \d
        \load \a,\b,\c
        \convert \d
    .else
        .ifnb \c
            \load \a,\b
            \convert \c
        .else
            \load \a
            \convert \b
        .endif
    .endif
.endm

.macro emulator_load_float source:vararg
    cvtss2sd \source, %xmm15
.endm
.macro emulator_load_double source:vararg
    movsd \source, %xmm15
.endm
.macro emulator_vload_float source:vararg
    vcvtss2sd \source, %xmm15, %xmm15
.endm
.macro emulator_vload_double source:vararg
    vmovq \source, %xmm15
.endm

.macro emulator_replace instruction, load, convert
    .macro \instruction operands:vararg
        emulator_cast emulator_\load, emulator_\convert, \operands
    .endm
.endm
emulator_replace cvttss2sil, load_float, float_to_l
emulator_replace cvttss2siq, load_float, double_to_q
emulator_replace cvttsd2sil, load_double, double_to_l
emulator_replace cvttsd2siq, load_double, double_to_q
emulator_replace vcvttss2sil, vload_float, float_to_l
emulator_replace vcvttss2siq, vload_float, double_to_q
emulator_replace vcvttsd2sil, vload_double, double_to_l
emulator_replace vcvttsd2siq, vload_double, double_to_q
)");
#endif
