// The policy decides whose algorithms these are: oneDPL adds its overloads to namespace std.
#pragma once

#ifdef ADAPTER_ONEDPL
#include <oneapi/dpl/algorithm>
#include <oneapi/dpl/execution>
#include <oneapi/dpl/numeric>

namespace adapter {
using oneapi::dpl::execution::par_unseq;
}
#else
#include <algorithm>
#include <execution>
#include <numeric>

namespace adapter {
using std::execution::par_unseq;
}
#endif
