#include "finding.hpp"

#include <execution>
#include <numeric>

using std::execution::par;

static void float_scan_starts_each_tile_from_zero() {
    const std::vector<float> in = {2, 3};
    std::vector<float> out(in.size());
    std::inclusive_scan(par, in.begin(), in.end(), out.begin(), std::multiplies<float>());
    confirm("P1", out, "2 6", "2 0");
}

static void exclusive_scan_in_place_overwrites_before_reading() {
    std::vector<int> values = {1, 2};
    std::exclusive_scan(par, values.begin(), values.end(), values.begin(), 0);
    confirm("P2", values, "0 1", "0 0");
}

int main() try {
    float_scan_starts_each_tile_from_zero();
    exclusive_scan_in_place_overwrites_before_reading();
    return exit_status(_GLIBCXX_RELEASE == 12);
} catch (...) {
    return complain("the library threw an exception");
}
