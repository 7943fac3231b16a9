#pragma once

#include "ranges.hpp"

#include <boost/compute/function.hpp>
#include <boost/compute/iterator/transform_iterator.hpp>
#include <string>

namespace adapter {

using Countable = Types<int32_t, float>;

// The OpenCL function `Result name(T a, T b) { return expression; }`. Naming operators at run time
// leaves one C++ instantiation per type, and the kernel that is built is the same.
template <class Result, class T>
compute::function<Result(T, T)> binary(const std::string &name, const char *expression) {
    const std::string type = compute::type_name<T>();
    return compute::make_function_from_source<Result(T, T)>(
        name, "inline " + std::string(compute::type_name<Result>()) + ' ' + name + '(' + type +
                  " a, " + type + " b) { return " + expression + "; }\n");
}

template <class T>
compute::function<T(T, T)> combiner(seam_combine combine) {
    switch (combine) {
    case SEAM_PRODUCT: return binary<T, T>("combine", "a * b");
    case SEAM_MIN: return binary<T, T>("combine", "b < a ? b : a");
    case SEAM_MAX: return binary<T, T>("combine", "a < b ? b : a");
    case SEAM_LAST_NONZERO: return binary<T, T>("combine", "b != 0 ? b : a");
    default: return binary<T, T>("combine", "a + b");
    }
}

// 1 for each element that is not zero, else 0.
template <class T>
auto non_zeros(const compute::buffer_iterator<T> &first) {
    const std::string source =
        std::string("inline uint non_zero(") + compute::type_name<T>() + " x) { return x != 0; }\n";
    return compute::make_transform_iterator(
        first, compute::make_function_from_source<uint32_t(T)>("non_zero", source));
}

inline Reason decline_fold(const seam_call &call, const DLTensor &values, const DLTensor &results) {
    const seam_fold fold = seam_fold_of(&call);
    if (folds_truth_values(fold)) {
        if (fold.combine != SEAM_COUNT || !Countable::have(values)) return not_compiled;
    } else if (seam_type_of(&values) != seam_type_of(&results)) {
        return "the library accumulates in the input's type";
    }
    const Reason reason = decline_line(call, values, fold.axis);
    return reason != accepted ? reason : unless_plain_nan_rule(fold);
}

} // namespace adapter
