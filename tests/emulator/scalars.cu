/* Types, and the intrinsics of one thread, against values worked out from their definitions. */
#include "support.h"

#include <cuda_bf16.h>
#include <cuda_fp16.h>

namespace {

static_assert(alignof(char4) == 4 && alignof(short4) == 8 && alignof(float2) == 8);
static_assert(alignof(uint4) == 16 && alignof(double2) == 16 && alignof(double4) == 16);
static_assert(alignof(int3) == 4 && sizeof(int3) == 12 && alignof(__half2) == 4);
static_assert(sizeof(__half) == 2 && std::is_trivial_v<__nv_bfloat16>);

void bit_intrinsics(void **) {
    assert_int_equal(__popc(0xF0F00001), 9);
    assert_int_equal(__popcll(~0ULL), 64);
    assert_int_equal(__clz(0), 32);
    assert_int_equal(__clzll(1), 63);
    assert_int_equal(__ffs(0), 0);
    assert_int_equal(__ffsll(1LL << 40), 41);
    assert_int_equal(__brev(0x12345678), 0x1E6A2C48);
    assert_int_equal(__brevll(6), 3ULL << 61);
    assert_int_equal(__byte_perm(0x33221100, 0x77665544, 0x7052), 0x77005522);
    assert_int_equal(__funnelshift_l(0xAB000000, 0x12345678, 40), 0x345678AB);
    assert_int_equal(__funnelshift_r(0xAB000000, 0x12345678, 8), 0x78AB0000);
    assert_int_equal(__mulhi(-2, 3), -1);
    assert_int_equal(__umulhi(~0U, ~0U), 0xFFFFFFFE);
    assert_int_equal(__umul64hi(1ULL << 63, 6), 3);
}

void conversions_round_and_saturate(void **) {
    assert_int_equal(__float2int_rn(2.5F), 2);
    assert_int_equal(__float2int_rd(-0.5F), -1);
    assert_int_equal(__float2int_ru(0.1F), 1);
    assert_int_equal(__float2int_rz(-1.9F), -1);
    assert_int_equal(__float2int_rz(0x1p31F), INT_MAX);
    assert_int_equal(__float2int_rz(-INFINITY), INT_MIN);
    assert_int_equal(__float2int_rz(NAN), 0);
    assert_int_equal(__float2uint_rz(-5), 0);
    assert_int_equal(__double2ull_rd(0x1p64), ULLONG_MAX);
    assert_int_equal(__float_as_uint(-2), 0xC0000000);
    assert_true(__hiloint2double(__double2hiint(-0.1), __double2loint(-0.1)) == -0.1);
    assert_true(min(NAN, 1.0F) == 1 && max(-1, 1U) == UINT_MAX && min(2, 1LL) == 1);
}

/* Read from memory, so that the host's instruction runs and not the compiler's arithmetic. */
template <class Integer, class Real>
Integer cast(Real x) {
    const volatile Real stored = x;
    return static_cast<Integer>(stored);
}

template <class Real>
void assert_casts_saturate() {
    assert_int_equal(cast<int>(Real(-1.9)), -1);
    assert_int_equal(cast<int>(Real(0x1p31 - 128)), INT_MAX - 127);
    assert_int_equal(cast<long long>(Real(-0x1p40)), -(1LL << 40));
    assert_int_equal(cast<unsigned>(Real(0x1p31)), 1U << 31);
    assert_int_equal(cast<unsigned long long>(Real(0x1.8p63)), 3ULL << 62);
    for (const Real large : {Real(0x1p63), Real(1e30), Real(INFINITY)}) {
        assert_int_equal(cast<int>(large), INT_MAX);
        assert_int_equal(cast<int>(-large), INT_MIN);
        assert_int_equal(cast<long long>(large), LLONG_MAX);
        assert_int_equal(cast<long long>(-large), LLONG_MIN);
    }
    assert_int_equal(cast<int>(Real(0x1p31)), INT_MAX);
}

__attribute__((noinline)) void cast_all(const float *__restrict__ in, int *__restrict__ out) {
    for (int i = 0; i < 16; i++) out[i] = static_cast<int>(in[i]);
}

void plain_casts_saturate(void **) {
    assert_casts_saturate<float>();
    assert_casts_saturate<double>();
    assert_int_equal(cast<int>(NAN), 0);
    const float in[16] = {1e10F, -1e10F, NAN, 2.5F};
    const int expected[16] = {INT_MAX, INT_MIN, 0, 2};
    int out[16];
    cast_all(in, out);
    assert_memory_equal(out, expected, sizeof out);
}

void short_floats_round_once_to_even(void **) {
    assert_int_equal(__half_as_ushort(__float2half(1)), 0x3C00);
    assert_int_equal(__half_as_ushort(__float2half(65520)), 0x7C00);
    assert_int_equal(__half_as_ushort(__float2half(0x1p-24F)), 1);
    assert_true(__half2float(__half(2048) + __half(1)) == 2048);
    assert_true(__half2float(__half(2050) + __half(1)) == 2052);
    assert_true(__half2float(__double2half(2049 + 0x1p-30)) == 2050);
    assert_true(__half2float(__double2half(2051 - 0x1p-30)) == 2050);
    assert_true(__bfloat162float(__float2bfloat16(257)) == 256);
    assert_true(__bfloat162float(__float2bfloat16(259)) == 260);
    assert_true(__hisnan(__float2bfloat16(__uint_as_float(0x7F800001))));
    for (unsigned bits = 0; bits < 0x10000; bits++) {
        const __half x = __ushort_as_half(bits);
        assert_int_equal(__hisnan(x), (bits & 0x7FFF) > 0x7C00);
        if (!__hisnan(x)) assert_int_equal(__half_as_ushort(__float2half(x)), bits);
    }
}

} // namespace

int main() {
    const CMUnitTest tests[] = {
        cmocka_unit_test(bit_intrinsics),
        cmocka_unit_test(conversions_round_and_saturate),
        cmocka_unit_test(plain_casts_saturate),
        cmocka_unit_test(short_floats_round_once_to_even),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
