// The decoupled look-back on its own. A suite that passes says little unless its schedules make
// tiles wait, and make them look past their first window.
#include <impl_cuda/blocks/look_back.cuh>

#include <emulator/control.h>

#include <csetjmp>
#include <cstdarg>
#include <vector>

extern "C" {
#include <cmocka.h>
}

using namespace impl;

namespace {

constexpr int tiles = 300;
constexpr int seeds = 8;

// The tiles from `first` up to `end`. Joining spans that are out of order, or that have a gap or an
// overlap between them, gives `broken`.
struct Span {
    int first, end;

    template <class Shuffle>
    Span shuffled(Shuffle shuffle) const {
        return {shuffle(first), shuffle(end)};
    }
};

constexpr Span broken = {-2, -1};

struct JoinSpans {
    using Value = Span;
    int *joins;

    Span identity() const { return {0, 0}; }
    Span operator()(Span a, Span b) const {
        ++*joins;
        if (a.first == a.end) return b;
        if (b.first == b.end) return a;
        return a.end == b.first ? Span{a.first, b.end} : broken;
    }
};

struct Seen {
    Span earlier;
    int joins;
};

struct Storage {
    Span carry[warp_size];
    u32 number;
};

// Each column numbers its tiles from a start of its own, so a value that strays breaks the span.
int start_of(int column) { return 1000 * (column + 1); }

__global__ void span_kernel(Chain<Span> chain, int columns, Seen *seen) {
    SEAM_SHARED(Storage, shared);
    const int tile = claim_tile(chain.counter, shared.number);
    const int lane = lane_index(), first = start_of(lane % columns) + tile;
    int joins = 0;
    look_back(chain, tile, Span{first, first + 1}, JoinSpans{&joins}, shared.carry, columns);
    __syncthreads();
    if (lane < columns) seen[tile * columns + lane] = {shared.carry[lane], joins};
}

struct Effort {
    uint64_t spins;
    int tiles_past_one_window;
};

// Runs the chain under several seeds, and checks what every tile is told.
Effort run_chain(unsigned resident, int columns, emulator_order blocks) {
    // A window costs a join for each step of the warp's reduction and one more; publishing, one.
    const int joins_in_one_window = __builtin_ctz(warp_size / columns) + 2;
    Effort effort = {};
    for (uint64_t seed = 1; seed <= seeds; seed++) {
        u32 counter = 0;
        std::vector<u64> states(size_t{tiles} * columns * Chain<Span>::words);
        std::vector<Seen> seen(size_t{tiles} * columns);
        emulator_set_schedule({EMULATOR_SHUFFLED, blocks, resident, seed});
        emulator_take_counters();
        SEAM_LAUNCH(span_kernel, tiles, warp_size, 0, nullptr,
                    Chain<Span>{&counter, states.data(), false}, columns, seen.data());
        assert_int_equal(cudaDeviceSynchronize(), cudaSuccess);
        effort.spins += emulator_take_counters().spins;

        for (int i = columns; i < tiles * columns; i++) {
            assert_int_equal(seen[i].earlier.first, start_of(i % columns));
            assert_int_equal(seen[i].earlier.end, start_of(i % columns) + i / columns);
            effort.tiles_past_one_window += i % columns == 0 && seen[i].joins > joins_in_one_window;
        }
    }
    return effort;
}

void one_resident_block_never_waits(void **) {
    const Effort effort = run_chain(1, 1, EMULATOR_REVERSE);
    assert_int_equal(effort.spins, 0);
    assert_int_equal(effort.tiles_past_one_window, 0);
}

void many_resident_blocks_wait_and_look_past_one_window(void **) {
    for (const unsigned resident : {48, 64}) {
        const Effort effort = run_chain(resident, 1, EMULATOR_FORWARD);
        print_message("%u resident: %llu spins, %d of %d tiles past one window\n", resident,
                      u64{effort.spins}, effort.tiles_past_one_window, seeds * tiles);
        assert_true(effort.spins > 0);
        assert_true(effort.tiles_past_one_window > 0);
    }
}

void columns_look_back_apart(void **) {
    for (const int columns : {2, 4, 8, 16}) {
        assert_true(run_chain(48, columns, EMULATOR_SHUFFLED).tiles_past_one_window > 0);
    }
}

__global__ void count_kernel(Chain<i64> chain, i64 each, i64 *earlier) {
    SEAM_SHARED(u32, number);
    const i64 tile = claim_tile(chain.counter, number);
    look_back(chain, tile, each, Plus<i64>{}, earlier + tile);
}

void counts_go_past_32_bits(void **) {
    const i64 each = (i64{1} << 40) + 1;
    u32 counter = 0;
    std::vector<u64> states(tiles);
    std::vector<i64> earlier(tiles);
    emulator_set_schedule({EMULATOR_SHUFFLED, EMULATOR_SHUFFLED, 48, 1});
    SEAM_LAUNCH(count_kernel, tiles, warp_size, 0, nullptr,
                Chain<i64>{&counter, states.data(), true}, each, earlier.data());
    assert_int_equal(cudaDeviceSynchronize(), cudaSuccess);
    for (int tile = 0; tile < tiles; tile++) assert_int_equal(earlier[tile], tile * each);
}

} // namespace

int main() {
    const CMUnitTest tests[] = {
        cmocka_unit_test(one_resident_block_never_waits),
        cmocka_unit_test(many_resident_blocks_wait_and_look_past_one_window),
        cmocka_unit_test(columns_look_back_apart),
        cmocka_unit_test(counts_go_past_32_bits),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
