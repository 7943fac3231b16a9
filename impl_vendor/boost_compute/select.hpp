#pragma once

#include "ranges.hpp"

#include <boost/compute/algorithm/transform_if.hpp>
#include <boost/compute/functional/get.hpp>
#include <boost/compute/iterator/zip_iterator.hpp>
#include <boost/compute/lambda.hpp>

namespace adapter {

inline Reason decline_select(const seam_call &call) {
    if (is_in_place(call)) return "transform_if does not work in place";
    return Words::have(call.inputs[0]) ? unless_all_dense(call) : not_compiled;
}

inline void select(Ranges &ranges, const seam_call &call) {
    Words::with(call.inputs[0], [&](auto word) {
        using T = decltype(word);
        const auto first = compute::make_zip_iterator(boost::make_tuple(
            ranges.input<T>(call.inputs[0]), ranges.input<uint8_t>(call.inputs[1])));
        const auto out = ranges.output<T>(call.outputs[0]);
        const auto last =
            compute::transform_if(first, first + size(call.inputs[0]), out, compute::get<0>(),
                                  compute::lambda::get<1>(compute::_1) != 0, ranges.queue);
        ranges.store<int64_t>(call.outputs[1], last - out);
    });
}

} // namespace adapter
