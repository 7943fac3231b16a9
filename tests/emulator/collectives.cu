/* Barriers, warp collectives and atomics give what CUDA documents, under every schedule. */
#include "support.h"

namespace {

/* Runs `body(thread index)` in one block, and compares each result with `expected(index)`. */
template <class Body>
__global__ void apply(Body body, long long *results) {
    results[threadIdx.x] = body(int(threadIdx.x));
}

template <class Body, class Expected>
void check(int threads, Body body, Expected expected) {
    under_each_schedule([&] {
        long long results[1024];
        SEAM_LAUNCH(apply, 1, threads, 0, nullptr, body, results);
        assert_no_error();
        for (int t = 0; t < threads; t++) assert_int_equal(results[t], expected(t));
    });
}

void shuffles_stay_in_their_groups(void **) {
    for (const int w : {1, 2, 8, 32}) {
        for (const int d : {0, 1, 5, 31}) {
            check(
                64, [=](int t) { return __shfl_sync(all_lanes, t, d, w); },
                [=](int t) { return t / w * w + d % w; });
            check(
                64, [=](int t) { return __shfl_up_sync(all_lanes, t, d, w); },
                [=](int t) { return t % w >= d ? t - d : t; });
            check(
                64, [=](int t) { return __shfl_down_sync(all_lanes, t, d, w); },
                [=](int t) { return t % w + d < w ? t + d : t; });
            /* A butterfly may read from an earlier group, but not from a later one. */
            check(
                64, [=](int t) { return __shfl_xor_sync(all_lanes, t, d, w); },
                [=](int t) { return (t ^ d) / w <= t / w ? t ^ d : t; });
        }
    }
}

void shuffles_carry_eight_bytes(void **) {
    check(
        32, [](int t) { return (long long)__shfl_sync(all_lanes, t * 0x1p40 + 1, t - 1); },
        [](int t) { return ((t + 31LL) % 32 << 40) + 1; });
}

void a_lane_outside_the_mask_gives_poison(void **) {
    check(
        32, [](int t) { return t < 4 && isnan(__shfl_down_sync(0xF, 1.0F, 1)); },
        [](int t) { return t == 3; });
}

void votes_count_only_their_mask(void **) {
    const auto parity_mask = [](int t) { return t % 2 ? 0xAAAAAAAAU : 0x55555555U; };
    check(
        64, [=](int t) { return __ballot_sync(parity_mask(t), t % 32 < 8); },
        [=](int t) { return parity_mask(t) & 0xFF; });
    check(
        64, [=](int t) { return __any_sync(parity_mask(t), t == 35); },
        [](int t) { return t >= 32 && t % 2; });
    check(
        64, [=](int t) { return __all_sync(parity_mask(t), t != 35); },
        [](int t) { return !(t >= 32 && t % 2); });
    check(
        96, [](int t) { return __uni_sync(all_lanes, t < 40); }, [](int t) { return t / 32 != 1; });
}

void overlapping_masks_do_not_mix(void **) {
    const auto body = [](int t) {
        int value = t + 1;
        if (t < 2) value = __reduce_add_sync(0b011, value);
        if (t != 1) value = __reduce_add_sync(0b101, value);
        return value;
    };
    check(3, body, [](int t) { return t == 1 ? 3 : 6; });
}

void exited_and_absent_lanes_are_not_awaited(void **) {
    check(
        40, [](int t) { return t % 32 == 5 ? 0 : __ballot_sync(all_lanes, 1); },
        [](int t) { return t % 32 == 5 ? 0 : (t < 32 ? 0xFFFFFFDFU : 0xDFU); });
    check(
        100, [](int t) { return t % 10 ? __syncthreads_count(1) : -1; },
        [](int t) { return t % 10 ? 90 : -1; });
}

void matches_group_equal_values(void **) {
    check(
        32, [](int t) { return __match_any_sync(all_lanes, (long long)(t % 4) << 40); },
        [](int t) { return 0x11111111U << t % 4; });
    check(
        32, [](int t) { return __match_any_sync(all_lanes, t * t); },
        [](int t) { return 1U << t; });
    const auto match_all = [](int t) {
        int same = 0;
        const unsigned peers = __match_all_sync(all_lanes, int(t == 40), &same);
        return (long long)peers * 2 + same;
    };
    check(64, match_all, [](int t) { return t < 32 ? 0x1FFFFFFFFLL : 0; });
}

void reductions_respect_signedness(void **) {
    const auto reduces_to = [](auto body, long long result) {
        check(32, body, [=](int) { return result; });
    };
    reduces_to([](int t) { return __reduce_add_sync(all_lanes, t - 20); }, -144);
    reduces_to([](int t) { return __reduce_min_sync(all_lanes, t - 20); }, -20);
    reduces_to([](int t) { return __reduce_max_sync(all_lanes, t - 20); }, 11);
    reduces_to([](int t) { return __reduce_min_sync(all_lanes, t - 20U); }, 0);
    reduces_to([](int t) { return __reduce_max_sync(all_lanes, t - 20U); }, 0xFFFFFFFF);
    reduces_to([](int t) { return __reduce_and_sync(all_lanes, t | 64); }, 64);
    reduces_to([](int t) { return __reduce_or_sync(all_lanes, t * 2); }, 62);
    reduces_to([](int t) { return __reduce_xor_sync(all_lanes, t + 1); }, 32);
}

void barriers_vote(void **) {
    const auto body = [](int t) {
        const int count = __syncthreads_count(t % 3 == 0);
        const int some = __syncthreads_or(t == 1000), none = __syncthreads_or(0);
        const int all = __syncthreads_and(1), not_all = __syncthreads_and(t != 7);
        return count * 10000 + some * 1000 + none * 100 + all * 10 + not_all;
    };
    check(1024, body, [](int) { return 3421010; });
}

struct Totals {
    int sum, difference, least = 99, most = -99, by_swap;
    unsigned anded = ~0U, ored, xored, up, down, in_shared;
    unsigned long long exchanged, exchange_sum;
    double real;
};

__global__ void use_atomics(Totals *totals) {
    SEAM_SHARED(unsigned, local);
    const int t = int(threadIdx.x);
    if (t == 0) local = 0;
    __syncthreads();
    atomicAdd(&local, 1);
    atomicAdd(&totals->sum, t);
    atomicSub(&totals->difference, 1);
    atomicMin(&totals->least, t - 5);
    atomicMax(&totals->most, t - 55);
    atomicAnd(&totals->anded, ~(1U << t % 8));
    atomicOr(&totals->ored, 1U << t % 8);
    atomicXor(&totals->xored, t);
    atomicInc(&totals->up, 9);
    atomicDec(&totals->down, 9);
    atomicAdd(&totals->exchange_sum, atomicExch(&totals->exchanged, 2));
    atomicAdd(&totals->real, 0.25);
    for (int seen = 0, before; (before = atomicCAS(&totals->by_swap, seen, seen + 1)) != seen;) {
        seen = before;
    }
    __syncthreads();
    if (t == 0) atomicAdd(&totals->in_shared, local);
}

void atomics_lose_nothing(void **) {
    under_each_schedule([] {
        Totals totals{};
        SEAM_LAUNCH(use_atomics, 3, 51, 0, nullptr, &totals);
        assert_no_error();
        assert_int_equal(totals.sum, 3 * 1275);
        assert_int_equal(totals.difference, -153);
        assert_int_equal(totals.least, -5);
        assert_int_equal(totals.most, -5);
        assert_int_equal(totals.anded, 0xFFFFFF00);
        assert_int_equal(totals.ored, 0xFF);
        assert_int_equal(totals.xored, 51);
        assert_int_equal(totals.up, 3);
        assert_int_equal(totals.down, 7);
        assert_int_equal(totals.exchange_sum, 2 * 152);
        assert_true(totals.real == 38.25);
        assert_int_equal(totals.by_swap, 153);
        assert_int_equal(totals.in_shared, 153);
    });
}

} // namespace

int main() {
    const CMUnitTest tests[] = {
        cmocka_unit_test(shuffles_stay_in_their_groups),
        cmocka_unit_test(shuffles_carry_eight_bytes),
        cmocka_unit_test(a_lane_outside_the_mask_gives_poison),
        cmocka_unit_test(votes_count_only_their_mask),
        cmocka_unit_test(overlapping_masks_do_not_mix),
        cmocka_unit_test(exited_and_absent_lanes_are_not_awaited),
        cmocka_unit_test(matches_group_equal_values),
        cmocka_unit_test(reductions_respect_signedness),
        cmocka_unit_test(barriers_vote),
        cmocka_unit_test(atomics_lose_nothing),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
