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
        cmocka_unit_test(short_floats_round_once_to_even),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
