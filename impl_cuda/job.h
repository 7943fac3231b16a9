// What the plug-in hands to an operation.
#pragma once

#include <seam/kit/cuda.h>
#include <seam/tensor.h>

#include <cstddef>
#include <cstdint>

namespace impl {

using u8 = uint8_t;
using u16 = uint16_t;
using u32 = uint32_t;
using u64 = unsigned long long; // the spelling that CUDA's atomics and shuffles take
using i64 = int64_t;

// One function serves `supports`, `scratch_size` and `run`, so the three cannot disagree: it plans
// the call, takes its scratch memory, and returns before the first launch if `planning` is set.
struct Job {
    const seam_call &call;
    cudaStream_t stream;
    int multiprocessors;
    i64 shared_bytes; // the most that a block can have
    bool small_tiles; // the launch variant that cuts small inputs into many blocks
    bool planning;
    const char *declined = nullptr; // why the call is not supported
    size_t scratch_bytes = 0;

    template <class T>
    T *take_scratch(i64 count) {
        const size_t start = (scratch_bytes + 255) / 256 * 256;
        if (count > 0) scratch_bytes = start + count * sizeof(T);
        if (planning || count == 0) return nullptr;
        return reinterpret_cast<T *>(static_cast<char *>(seam_data(&call.scratch)) + start);
    }

    template <class T>
    T *take_zeroed_scratch(i64 count) {
        T *memory = take_scratch<T>(count);
        if (memory != nullptr) zero(memory, count);
        return memory;
    }

    template <class T>
    void zero(T *memory, i64 count) const {
        cudaMemsetAsync(memory, 0, count * sizeof(T), stream);
    }

    // The address of element 0, which is null while planning.
    template <class T = char>
    T *data(const DLTensor &tensor) const {
        return planning ? nullptr : static_cast<T *>(seam_data(&tensor));
    }
};

#define SEAM_OP(name) void run_##name(Job &job);
#include "operations.def"
#undef SEAM_OP

} // namespace impl
