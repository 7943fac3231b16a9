#include "finding.hpp"

#include <hwy/contrib/sort/vqsort.h>
#include <hwy/highway.h>
#include <hwy/targets.h>

#include <algorithm>
#include <cmath>
#include <set>

constexpr bool is_1_0_3 = HWY_MAJOR == 1 && HWY_MINOR == 0 && HWY_PATCH == 3;
constexpr bool is_1_4_0 = HWY_MAJOR == 1 && HWY_MINOR == 4 && HWY_PATCH == 0;

template <class T>
static std::vector<T> sorted(std::vector<T> keys) {
    hwy::Sorter()(keys.data(), keys.size(), hwy::SortAscending());
    return keys;
}

// Each key carries its position. These are the positions after sorting.
static std::vector<uint32_t> sorted_positions(const std::vector<uint32_t> &keys) {
    std::vector<hwy::K32V32> pairs(keys.size());
    for (uint32_t i = 0; i < keys.size(); i++) pairs[i] = {i, keys[i]};
    std::vector<uint32_t> positions;
    for (const hwy::K32V32 &pair : sorted(pairs)) positions.push_back(pair.value);
    return positions;
}

static void zeros_change_their_sign() {
    const std::vector<float> keys = sorted<float>({-0.0F, 0.0F});
    const auto is_negative = [](float key) { return std::signbit(key); };
    confirm("H1, negative zeros", std::count_if(keys.begin(), keys.end(), is_negative), "1", "0");
}

static void tied_pairs_lose_their_values() {
    const std::vector<uint32_t> positions = sorted_positions(std::vector<uint32_t>(33, 1));
    confirm("H4, distinct values", std::set(positions.begin(), positions.end()).size(), "33", "17");
}

// The pivots are random, and about one attempt in ten escapes.
static void keys_near_a_repeated_one_stay_unsorted() {
    std::vector<double> keys(65, 0);
    keys[0] = -1e-20;
    keys[1] = -2e-20;
    bool always_sorted = true;
    for (int attempt = 0; attempt < 100; attempt++) {
        const std::vector<double> result = sorted(keys);
        always_sorted &= std::is_sorted(result.begin(), result.end());
    }
    confirm("H5, always sorted", always_sorted, "1", "0");
}

int main() try {
    if ((hwy::SupportedTargets() & HWY_AVX2) == 0) return skipped;
    hwy::DisableTargets(HWY_AVX2 - 1);
    zeros_change_their_sign();
    if (is_1_0_3) {
        confirm("H2", sorted<float>({INFINITY, 1}), "1 inf", "1 3.40282e+38");
        confirm("H3", sorted_positions({UINT32_MAX, 1}), "1 0", "1 4294967295");
        tied_pairs_lose_their_values();
        keys_near_a_repeated_one_stay_unsorted();
    }
    return exit_status(is_1_0_3 || is_1_4_0);
} catch (...) {
    return complain("the library threw an exception");
}
