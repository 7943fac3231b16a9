#include <oneapi/dpl/algorithm>
#include <oneapi/dpl/execution>

#include "finding.hpp"

#include <cmath>

// The counts of one sample, and then the element after them, which the library must leave at 0.
template <class T>
static std::vector<int> count_one(T sample, int bins, T lower, T upper) {
    std::vector<int> counts(bins + 1);
    oneapi::dpl::histogram(oneapi::dpl::execution::seq, &sample, &sample + 1, bins, lower, upper,
                           counts.begin());
    return counts;
}

int main() try {
    confirm("O1", count_one(std::nextafter(1.0F, 0.0F), 1, -1.0F, 1.0F), "1 0", "0 1");
    confirm("O2, int8_t", count_one<int8_t>(1, 1, -128, 127), "1 0", "0 0");
    confirm("O2, int", count_one(1, 2, -1500000000, 1500000000), "0 1 0", "1 0 0");
    confirm("O3", count_one<int64_t>(int64_t{1} << 61, 8, 0, int64_t{1} << 62), "0 0 0 0 1 0 0 0 0",
            "1 0 0 0 0 0 0 0 0");
    return exit_status(ONEDPL_VERSION_MAJOR == 2022 && ONEDPL_VERSION_MINOR == 14);
} catch (...) {
    return complain("the library threw an exception");
}
