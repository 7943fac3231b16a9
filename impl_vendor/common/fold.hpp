// The arguments of a reduction or scan, for libraries that take iterators and function objects.
//
// Types times operators times algorithms would take many minutes to compile. So an algorithm is
// compiled once per output type, with an iterator that converts on loading and an operator that
// is chosen at run time. The calls that are benchmarked get plain pointers and the library's plus.
#pragma once

#include "cursor.hpp"
#include "operation.hpp"

namespace adapter {

template <class T>
struct Load {
    const void *data;
    int64_t stride;
    seam_type type;
    bool as_truth;

    template <class From, class Via = From>
    ADAPTER_ANYWHERE T read(int64_t index) const {
        const Via value = static_cast<Via>(static_cast<const From *>(data)[index * stride]);
        return as_truth ? static_cast<T>(value != 0) : static_cast<T>(value);
    }

    // Not inlined, or each of an algorithm's unrolled loops would hold many copies of the switch.
    ADAPTER_ANYWHERE __attribute__((noinline)) T operator()(int64_t index) const {
        switch (type) {
        case SEAM_I8: return read<int8_t>(index);
        case SEAM_U8: return read<uint8_t>(index);
        case SEAM_I16: return read<int16_t>(index);
        case SEAM_U16: return read<uint16_t>(index);
        case SEAM_I32: return read<int32_t>(index);
        case SEAM_U32: return read<uint32_t>(index);
        case SEAM_I64: return read<int64_t>(index);
        case SEAM_U64: return read<uint64_t>(index);
#ifdef __CUDACC__
        case SEAM_F16: return read<__half, float>(index);
#endif
        case SEAM_F32: return read<float>(index);
        default: return read<double>(index);
        }
    }
};

inline bool can_load(const DLTensor &tensor) {
#ifdef __CUDACC__
    if (seam_type_of(&tensor) == SEAM_F16) return true;
#endif
    return seam_is_integer(seam_type_of(&tensor)) || Floats::have(tensor);
}

template <class T>
Cursor<Load<T>> loaded(const DLTensor &tensor, int axis, bool as_truth = false) {
    return {{seam_data(&tensor), tensor.strides[axis], seam_type_of(&tensor), as_truth}};
}

template <class T>
struct Combine {
    seam_combine combine;

    ADAPTER_ANYWHERE __attribute__((noinline)) T operator()(T a, T b) const {
        switch (combine) {
        case SEAM_PRODUCT: return static_cast<T>(a * b);
        case SEAM_MIN:
        case SEAM_ALL: return b < a ? b : a;
        case SEAM_MAX:
        case SEAM_ANY: return a < b ? b : a;
        case SEAM_LAST_NONZERO: return b != 0 ? b : a;
        default: return static_cast<T>(a + b);
        }
    }
};

struct NonZero {
    const int32_t *values;
    ADAPTER_ANYWHERE uint32_t operator()(int64_t index) const { return values[index] != 0; }
};

struct Fold : seam_fold {
    const DLTensor &values;
    const DLTensor &results;
    int64_t length;

    explicit Fold(const seam_call &call, int input = 0, int output = 0)
        : seam_fold(seam_fold_of(&call)), values(call.inputs[input]), results(call.outputs[output]),
          length(values.shape[axis]) {}

    Reason decline() const {
        if (!can_load(values) || !Numbers::have(results)) return not_compiled;
        if (const Reason reason = unless_one_line(values, axis)) return reason;
        return unless_plain_nan_rule(*this);
    }

    // These call `use(first, out, combine)`. The first two say whether they applied.

    template <class T, template <class> class Plus, class Use>
    bool with_dense_sum(Use use) const {
        const bool applies = combine == SEAM_SUM && seam_is_dense(&values) &&
                             Types<T>::have(values) && Types<T>::have(results);
        if (applies) use(begin<const T>(values), begin<T>(results), Plus<T>());
        return applies;
    }

    template <template <class> class Plus, class Use>
    bool with_dense_count(Use use) const {
        const bool applies =
            combine == SEAM_COUNT && seam_is_dense(&values) && Types<int32_t>::have(values);
        const Cursor<NonZero> first{{begin<const int32_t>(values)}};
        if (applies) use(first, begin<uint32_t>(results), Plus<uint32_t>());
        return applies;
    }

    template <class Use>
    void with_any(Use use) const {
        Numbers::with(results, [&](auto zero) {
            using T = decltype(zero);
            const auto first = loaded<T>(values, axis, folds_truth_values(*this));
            use(first, begin<T>(results), Combine<T>{combine});
        });
    }

    template <template <class> class Plus, class Use>
    void with(Use use) const {
        if (!with_dense_sum<int32_t, Plus>(use) && !with_dense_sum<float, Plus>(use)) with_any(use);
    }

    template <class T>
    T seed(const T * /* out */) const {
        return seed_of<T>(*this);
    }
};

// Calls `use(keys, out_keys, first, out, combine)` for a reduce_by_key whose keys are dense.
template <template <class> class Plus, class Keys = KeyWords, class Use>
void with_keyed_reduction(const seam_call &call, Use use) {
    const Fold fold(call, 1, 1);
    Keys::with(call.inputs[0], [&](auto word) {
        using Key = decltype(word);
        const auto keyed = [&](auto first, auto *out, auto combine) {
            use(begin<const Key>(call.inputs[0]), begin<Key>(call.outputs[0]), first, out, combine);
        };
        if constexpr (sizeof(Key) == 4) {
            if (fold.with_dense_sum<float, Plus>(keyed) || fold.with_dense_count<Plus>(keyed))
                return;
        }
        fold.with_any(keyed);
    });
}

// Calls `use(keys, first, out, combine)` for a scan_by_key.
template <template <class> class Plus, class Use>
void with_keyed_scan(const seam_call &call, Use use) {
    const Fold fold(call, 1);
    const DLTensor &keys = call.inputs[0];
    if (keys.dtype.bits == 32 && seam_is_dense(&keys)) {
        const auto keyed = [&](auto... rest) { use(begin<const uint32_t>(keys), rest...); };
        if (fold.with_dense_sum<int32_t, Plus>(keyed) || fold.with_dense_sum<float, Plus>(keyed)) {
            return;
        }
    }
    fold.with_any([&](auto... rest) { use(loaded<uint64_t>(keys, 0), rest...); });
}

inline Reason decline_commutative_reduction(const seam_call &call) {
    const Fold fold(call);
    return fold.combine == SEAM_LAST_NONZERO ? "the library needs a commutative operator"
                                             : fold.decline();
}

inline Reason decline_keyed_reduction(const seam_call &call) {
    const Reason reason = unless_dense(call.inputs[0]);
    return reason != accepted ? reason : Fold(call, 1, 1).decline();
}

inline Reason decline_keyed_scan(const seam_call &call) {
    const Fold fold(call, 1);
    return fold.has_init && !fold.exclusive ? "an inclusive scan by key takes no initial value"
                                            : fold.decline();
}

} // namespace adapter
