// An adapter is a table of operations, each of which says why it declines a call, or runs it.
#pragma once

#include <seam/fold.h>

#include <cstddef>

namespace adapter {

// Why a call is declined, or `accepted`.
using Reason = const char *;
constexpr Reason accepted = nullptr;
constexpr Reason not_compiled = "the adapter is not compiled for this type";

template <class Run>
struct Operation {
    const char *name;
    Reason (*decline)(const seam_call &);
    Run *run;
};

template <class Run, size_t count>
const Operation<Run> *find_operation(const Operation<Run> (&table)[count], const seam_call &call) {
    for (const Operation<Run> &operation : table) {
        if (strcmp(operation.name, call.op) == 0) return &operation;
    }
    return nullptr;
}

template <class Run, size_t count>
Reason reason_to_decline(const Operation<Run> (&table)[count], const seam_call &call) {
    const Operation<Run> *operation = find_operation(table, call);
    return operation != nullptr ? operation->decline(call) : "the library has no such algorithm";
}

inline Reason always(const seam_call &) { return accepted; }

inline Reason unless_one_line(const DLTensor &tensor, int axis) {
    return seam_line_count(&tensor, axis) == 1 ? accepted : "the library takes one range at a time";
}

inline Reason unless_dense(const DLTensor &tensor) {
    return seam_is_dense(&tensor) ? accepted : "the adapter passes this input as a dense range";
}

inline Reason unless_all_dense(const seam_call &call) {
    for (int i = 0; i < call.input_count; i++) {
        if (const Reason reason = unless_dense(call.inputs[i])) return reason;
    }
    return accepted;
}

inline bool is_in_place(const seam_call &call) { return !seam_is(&call, "in_place", "none"); }

// `<` is no strict weak order once there are NaNs, and it does not tell the zeros apart.
inline Reason unless_ordered_by_less(const seam_call &call) {
    if (!seam_is(&call, "nan", "none")) return "the library leaves the order of NaN undefined";
    return seam_is(&call, "zeros", "signed") ? "the library compares the zeros as equal" : accepted;
}

// A sum or product carries a NaN by itself. No other rule for NaN is promised.
inline Reason unless_plain_nan_rule(const seam_fold &fold) {
    const bool arithmetic = fold.combine == SEAM_SUM || fold.combine == SEAM_PRODUCT;
    if (fold.nan == SEAM_NAN_NONE || (arithmetic && fold.nan == SEAM_NAN_PROPAGATE))
        return accepted;
    return "the library has no such rule for NaN";
}

} // namespace adapter
