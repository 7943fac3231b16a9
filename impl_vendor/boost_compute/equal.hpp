#pragma once

#include "fold.hpp"

#include <boost/compute/algorithm/equal.hpp>
#include <boost/compute/algorithm/transform_reduce.hpp>

namespace adapter {

inline Reason decline_equal(const seam_call &call) {
    const DLTensor &a = call.inputs[0];
    if (!seam_same_type_and_shape(&a, &call.inputs[1])) return "a range has no type or shape";
    if (!seam_is_integer(seam_type_of(&a)) && !Floats::have(a)) return not_compiled;
    if (seam_real(&call, "atol") != 0) return "the library compares without a tolerance";
    if (Floats::have(a) && size(a) == 0) return "the result of an empty range is left unwritten";
    return unless_all_dense(call);
}

// compute::equal takes no predicate, so floats, whose NaNs must match, count their differences.
inline void equal(Ranges &ranges, const seam_call &call) {
    const DLTensor &a = call.inputs[0];
    const auto compare = [&](auto zero) {
        using T = decltype(zero);
        const auto first = ranges.input<T>(a);
        const auto other = ranges.input<T>(call.inputs[1]);
        uint32_t differences = 0;
        if constexpr (std::is_integral_v<T>) {
            differences = compute::equal(first, first + size(a), other, ranges.queue) ? 0 : 1;
        } else {
            const auto differ = binary<uint32_t, T>("differ", "a != b && (a == a || b == b)");
            compute::vector<uint32_t> sum(1, ranges.queue.get_context());
            compute::transform_reduce(first, first + size(a), other, sum.begin(), differ,
                                      compute::plus<uint32_t>(), ranges.queue);
            differences = sum.begin().read(ranges.queue);
        }
        ranges.store<uint8_t>(call.outputs[0], differences == 0);
    };
    Floats::have(a) ? Floats::with(a, compare) : Words::with(a, compare);
}

} // namespace adapter
