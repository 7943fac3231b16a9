#include "finding.hpp"

#include "../boost_compute/disguise.hpp"

#include <boost/compute/algorithm/equal.hpp>
#include <boost/compute/algorithm/exclusive_scan.hpp>
#include <boost/compute/algorithm/inclusive_scan.hpp>
#include <boost/compute/algorithm/max_element.hpp>
#include <boost/compute/algorithm/min_element.hpp>
#include <boost/compute/algorithm/reduce.hpp>
#include <boost/compute/algorithm/reduce_by_key.hpp>
#include <boost/compute/algorithm/stable_sort.hpp>
#include <boost/version.hpp>

#include <sys/wait.h>
#include <unistd.h>

#include <climits>

namespace bc = boost::compute;
using adapter::disguise;

constexpr int past_float = (1 << 24) + 1; // the first count that a float cannot hold

BOOST_COMPUTE_FUNCTION(int, last_nonzero, (int a, int b), { return b != 0 ? b : a; });

template <class T>
static bc::vector<T> filled(size_t count, T value, T last) {
    std::vector<T> host(count, value);
    host.back() = last;
    return {host.begin(), host.end()};
}

template <class T>
static std::vector<T> fetch(const bc::vector<T> &from, size_t first, size_t count) {
    std::vector<T> host(count);
    bc::copy_n(from.begin() + first, count, host.begin());
    return host;
}

static void scan_on_one_compute_unit_stops_half_way() {
    disguise = {CL_DEVICE_TYPE_CPU, 1};
    auto in = filled(65536, 1, 1);
    auto out = filled(65536, -1, -1);
    bc::inclusive_scan(in.begin(), in.end(), out.begin());
    confirm("B1", fetch(out, 32767, 2), "32768 32769", "32768 -1");
}

static void gpu_scan_swaps_operands() {
    disguise = {CL_DEVICE_TYPE_GPU};
    auto in = filled(2, 1, 2);
    auto out = filled(2, 0, 0);
    bc::inclusive_scan(in.begin(), in.end(), out.begin(), last_nonzero);
    confirm("B2", fetch(out, 0, 2), "1 2", "1 1");
}

static void gpu_exclusive_scan_starts_each_block_from_zero() {
    disguise = {CL_DEVICE_TYPE_GPU};
    auto in = filled(257, 1, 1);
    auto out = filled(257, -1, -1);
    bc::exclusive_scan(in.begin(), in.end(), out.begin(), 1, bc::multiplies<int>());
    confirm("B3", fetch(out, 256, 1), "1", "0");
}

static void gpu_scan_ignores_the_index_of_its_output() {
    disguise = {CL_DEVICE_TYPE_GPU};
    auto in = filled(257, 1, 1);
    auto out = filled(258, 0, 0);
    bc::inclusive_scan(in.begin(), in.end(), out.begin() + 1);
    confirm("B4", fetch(out, 256, 2), "256 257", "512 1");
}

static void gpu_reduce_by_key_swaps_operands() {
    disguise = {CL_DEVICE_TYPE_GPU};
    auto keys = filled(257, 0, 0);
    auto values = filled(257, 1, 2);
    auto out_keys = filled(1, 0, 0);
    auto out = filled(1, 0, 0);
    bc::reduce_by_key(keys.begin(), keys.end(), values.begin(), out_keys.begin(), out.begin(),
                      last_nonzero);
    confirm("B5", fetch(out, 0, 1), "2", "1");
}

static void gpu_descending_sort_puts_the_lowest_first() {
    disguise = {CL_DEVICE_TYPE_GPU};
    auto keys = filled(2, 0, INT_MIN);
    bc::stable_sort(keys.begin(), keys.end(), bc::greater<int>());
    confirm("B6", fetch(keys, 0, 2), "0 -2147483648", "-2147483648 0");
}

static void gpu_min_element_misses_the_first_tie() {
    disguise = {CL_DEVICE_TYPE_GPU, 1};
    auto values = filled(16385, 0, 0);
    confirm("B7", bc::min_element(values.begin(), values.end()) - values.begin(), "0", "1");
}

static void counts_pass_through_float() {
    auto zeros = filled(past_float, 0, 0);
    auto marked = filled(past_float, 0, 1);
    const auto sum = [&] {
        int result = -1;
        bc::reduce(marked.begin(), marked.end(), &result);
        return result;
    };
    disguise = {CL_DEVICE_TYPE_CPU, 2};
    confirm("B8, reduce", sum(), "1", "0");
    confirm("B8, max_element", bc::max_element(marked.begin(), marked.end()) - marked.begin(),
            "16777216", "0");
    confirm("B8, equal", bc::equal(zeros.begin(), zeros.end(), marked.begin()), "0", "1");
    disguise = {CL_DEVICE_TYPE_GPU};
    confirm("B8, reduce on a GPU", sum(), "1", "0");
}

// This must come first: a child hangs if its parent has already used the driver.
static void gpu_stable_sort_of_nothing_crashes() {
    if (fork() == 0) {
        disguise = {CL_DEVICE_TYPE_GPU};
        auto keys = filled(1, 0.0F, 0.0F);
        bc::stable_sort(keys.begin(), keys.begin(), bc::greater<float>());
        bc::system::finish();
        _exit(0);
    }
    int status = 0;
    wait(&status);
    confirm("B9, signal", WIFSIGNALED(status) ? WTERMSIG(status) : 0, "0", "11");
}

static void gpu_stable_sort_orders_the_zeros() {
    disguise = {CL_DEVICE_TYPE_GPU};
    auto keys = filled(2, 0.0F, -0.0F);
    bc::stable_sort(keys.begin(), keys.end());
    confirm("D2", fetch(keys, 0, 2), "0 -0", "-0 0");
}

int main() try {
    gpu_stable_sort_of_nothing_crashes();
    if (bc::system::device_count() == 0) {
        std::cout << "no OpenCL device\n";
        return skipped;
    }
    scan_on_one_compute_unit_stops_half_way();
    gpu_scan_swaps_operands();
    gpu_exclusive_scan_starts_each_block_from_zero();
    gpu_scan_ignores_the_index_of_its_output();
    gpu_reduce_by_key_swaps_operands();
    gpu_descending_sort_puts_the_lowest_first();
    gpu_min_element_misses_the_first_tie();
    counts_pass_through_float();
    gpu_stable_sort_orders_the_zeros();
    return exit_status(BOOST_VERSION == 107400);
} catch (...) {
    return complain("the library threw an exception");
}
