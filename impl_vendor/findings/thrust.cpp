#include "finding.hpp"

#include <thrust/reduce.h>
#include <thrust/sort.h>
#include <thrust/system/tbb/execution_policy.h>
#include <thrust/version.h>

static void sort_misplaces_negative_ints() {
    std::vector<int> keys = {-1, 1};
    thrust::sort(keys.begin(), keys.end());
    confirm("T1", keys, "-1 1", "1 -1");
}

static void tbb_reduce_by_key_swaps_operands() {
    const std::vector<int> keys(10000, 0);
    std::vector<int> values(keys.size(), 1);
    values.back() = 2;
    int key = 0;
    int last = 0;
    thrust::reduce_by_key(thrust::tbb::par, keys.begin(), keys.end(), values.begin(), &key, &last,
                          thrust::equal_to<int>(), [](int a, int b) { return b != 0 ? b : a; });
    confirm("T2", last, "2", "1");
}

static void stable_sort_orders_the_zeros() {
    std::vector<float> keys = {0.0F, -0.0F};
    thrust::stable_sort(keys.begin(), keys.end());
    confirm("D1", keys, "0 -0", "-0 0");
}

int main() try {
    sort_misplaces_negative_ints();
    tbb_reduce_by_key_swaps_operands();
    stable_sort_orders_the_zeros();
    return exit_status(THRUST_VERSION == 300001);
} catch (...) {
    return complain("the library threw an exception");
}
