/* The schedules expose planted barrier and look-back bugs, and never fail the right kernels. */
#include "planted.h"
#include "support.h"

namespace {

constexpr int seeds = 20;
Scan scan;

/* Of `seeds` seeds, how many give a wrong result under at least one of the kit's schedules. */
template <class IsRight>
int seeds_that_catch(IsRight is_right) {
    int count = 0;
    for (int seed = 0; seed < seeds; seed++) {
        bool caught = false;
        under_each_schedule([&] { caught = caught || !is_right(); }, seed);
        assert_no_error();
        count += caught;
    }
    return count;
}

void right_kernels_always_pass(void **) {
    assert_int_equal(seeds_that_catch([] { return sum_is_right(Bug::none); }), 0);
    assert_int_equal(seeds_that_catch([] { return scan_is_right(Bug::none, scan); }), 0);
}

void barrier_bugs_are_caught_at_every_seed(void **) {
    for (const Bug bug : {Bug::no_barrier_after_writing, Bug::no_barrier_before_reuse,
                          Bug::no_warp_sync, Bug::plain_add_for_atomic}) {
        assert_int_equal(seeds_that_catch([=] { return sum_is_right(bug); }), seeds);
    }
}

void look_back_bugs_are_caught_at_every_seed(void **) {
    for (const Bug bug :
         {Bug::flag_before_value, Bug::one_window_only, Bug::unpublished_counts_as_zero}) {
        assert_int_equal(seeds_that_catch([=] { return scan_is_right(bug, scan); }), seeds);
    }
}

void one_resident_block_hides_them(void **) {
    emulator_set_schedule({EMULATOR_FORWARD, EMULATOR_FORWARD, 1, 0});
    emulator_take_counters();
    assert_true(scan_is_right(Bug::one_window_only, scan));
    const emulator_counters counters = emulator_take_counters();
    assert_int_equal(counters.spins, 0);
    assert_int_equal(counters.peak_resident_blocks, 1);
    assert_int_equal(counters.blocks, scan_tiles);
    assert_int_equal(counters.launches, 1);
}

void the_look_back_really_waits(void **) {
    for (const unsigned resident : {48, 64}) {
        emulator_set_schedule({EMULATOR_SHUFFLED, EMULATOR_FORWARD, resident, 3});
        emulator_take_counters();
        assert_true(scan_is_right(Bug::none, scan));
        const emulator_counters counters = emulator_take_counters();
        assert_int_equal(counters.peak_resident_blocks, resident);
        assert_true(counters.spins > scan_tiles);
        int deepest = 0;
        for (const int windows : scan.windows) deepest = max(deepest, windows);
        assert_true(deepest >= 2);
    }
}

void reversed_blocks_expose_a_tile_taken_from_the_index(void **) {
    emulator_set_schedule({EMULATOR_FORWARD, EMULATOR_FORWARD, 16, 0});
    assert_true(scan_is_right(Bug::tile_from_block_index, scan));
    assert_no_error();
    emulator_set_schedule({EMULATOR_FORWARD, EMULATOR_REVERSE, 16, 0});
    assert_false(scan_is_right(Bug::tile_from_block_index, scan));
    assert_contains(take_error(), "deadlock");
}

__global__ void log_arrival(unsigned *count, unsigned *log) {
    log[atomicAdd(count, 1)] = blockIdx.x * blockDim.x + threadIdx.x;
}

void a_seed_replays_its_interleaving(void **) {
    unsigned logs[3][20 * 64];
    const uint64_t seed_of_log[] = {7, 7, 8};
    for (int i = 0; i < 3; i++) {
        unsigned count = 0;
        emulator_set_schedule({EMULATOR_SHUFFLED, EMULATOR_SHUFFLED, 8, seed_of_log[i]});
        SEAM_LAUNCH(log_arrival, 20, 64, 0, nullptr, &count, logs[i]);
        sum_is_right(Bug::none);
    }
    assert_memory_equal(logs[0], logs[1], sizeof logs[0]);
    assert_memory_not_equal(logs[0], logs[2], sizeof logs[0]);
}

/* Half the threads poll with SEAM_SPIN and half with the atomic alone. */
__global__ void count_under_lock(int *lock, volatile int *count) {
    while (atomicCAS(lock, 0, 1) != 0) {
        if (threadIdx.x % 2) SEAM_SPIN();
    }
    const int before = *count;
    __threadfence();
    *count = before + 1;
    atomicExch(lock, 0);
}

void a_contended_lock_is_no_deadlock(void **) {
    under_each_schedule([] {
        int lock = 0, count = 0;
        SEAM_LAUNCH(count_under_lock, 6, 8, 0, nullptr, &lock, &count);
        assert_no_error();
        assert_int_equal(count, 48);
    });
}

} // namespace

int main() {
    const CMUnitTest tests[] = {
        cmocka_unit_test(right_kernels_always_pass),
        cmocka_unit_test(barrier_bugs_are_caught_at_every_seed),
        cmocka_unit_test(look_back_bugs_are_caught_at_every_seed),
        cmocka_unit_test(one_resident_block_hides_them),
        cmocka_unit_test(the_look_back_really_waits),
        cmocka_unit_test(reversed_blocks_expose_a_tile_taken_from_the_index),
        cmocka_unit_test(a_seed_replays_its_interleaving),
        cmocka_unit_test(a_contended_lock_is_no_deadlock),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
