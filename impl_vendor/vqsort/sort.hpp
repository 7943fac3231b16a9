#pragma once

#include "common/operation.hpp"
#include "common/types.hpp"

#include <hwy/contrib/sort/vqsort.h>

#include <algorithm>
#include <vector>

namespace adapter {

using Keys = Types<int16_t, uint16_t, int32_t, uint32_t, int64_t, uint64_t, float, double>;
using PairKeys = Types<uint32_t, uint64_t>;

// The library's pairs lie side by side: an unsigned key, and a value of the same width.
template <class Key>
using Pair = std::conditional_t<sizeof(Key) == 4, hwy::K32V32, hwy::K64V64>;

template <class Key, class ValueAt>
std::vector<Pair<Key>> pair_up(const DLTensor &keys, ValueAt value_at) {
    std::vector<Pair<Key>> pairs(size(keys));
    for (size_t i = 0; i < pairs.size(); i++) {
        pairs[i].key = begin<const Key>(keys)[i];
        pairs[i].value = value_at(i);
    }
    return pairs;
}

template <class Key, class Value>
void split(const std::vector<Pair<Key>> &pairs, const DLTensor &keys, const DLTensor &values) {
    for (int64_t i = 0; i < size(keys); i++) {
        begin<Key>(keys)[i] = pairs[i].key;
        begin<Value>(values)[i] = pairs[i].value;
    }
}

template <class Use>
void with_order(bool descending, Use use) {
    descending ? use(hwy::SortDescending()) : use(hwy::SortAscending());
}

inline Reason decline_sort(const seam_call &call) {
    const DLTensor &keys = call.inputs[0];
    const bool has_values = call.input_count > 1;
    if (!Keys::have(keys)) return "the library does not sort this type on every processor";
    if (has_values && !(PairKeys::have(keys) && keys.dtype.bits == call.inputs[1].dtype.bits)) {
        return "the library pairs an unsigned key with a value of its width";
    }
    // Equal integers cannot be told apart, so any sort of them is stable.
    if (seam_int(&call, "stable") != 0 && (has_values || Floats::have(keys))) {
        return "the library's sort is not stable";
    }
    if (const Reason reason = unless_one_line(keys, keys.ndim - 1)) return reason;
    if (const Reason reason = unless_all_dense(call)) return reason;
    return unless_ordered_by_less(call);
}

// Sorter is in every release; later ones make it call VQSort.
inline void sort(const seam_call &call) {
    const DLTensor &in = call.inputs[0], &out = call.outputs[0];
    const hwy::Sorter sorter;
    with_order(seam_int(&call, "descending") != 0, [&](auto order) {
        if (call.input_count == 1) {
            Keys::with(in, [&](auto zero) {
                using T = decltype(zero);
                if (!is_in_place(call)) std::copy(begin<T>(in), end<T>(in), begin<T>(out));
                sorter(begin<T>(out), size(out), order);
            });
            return;
        }
        PairKeys::with(in, [&](auto zero) {
            using T = decltype(zero);
            auto pairs = pair_up<T>(in, [&](size_t i) { return begin<T>(call.inputs[1])[i]; });
            sorter(pairs.data(), pairs.size(), order);
            split<T, T>(pairs, out, call.outputs[1]);
        });
    });
}

} // namespace adapter
