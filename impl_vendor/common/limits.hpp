#pragma once

#include <seam/plugin.h>

#include <cmath>
#include <limits>

namespace adapter {

// Whether a histogram's limits are values of T. Those of a floating input always are.
template <class T>
bool holds_limits(const seam_call &call) {
    using Limits = std::numeric_limits<T>;
    const auto holds = [&](const char *name) {
        const double limit = seam_real(&call, name);
        return limit == std::floor(limit) && limit >= static_cast<double>(Limits::lowest()) &&
               limit < std::ldexp(1.0, Limits::digits);
    };
    return !Limits::is_integer || (holds("min") && holds("max"));
}

} // namespace adapter
