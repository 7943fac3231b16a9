#pragma once

#include "common/operation.hpp"
#include "common/types.hpp"

#include <algorithm>
#include <boost/compute/command_queue.hpp>
#include <boost/compute/iterator/buffer_iterator.hpp>
#include <vector>

namespace adapter {

namespace compute = boost::compute;

// The tensors of one call, as Boost.Compute's iterators.
//
// The library writes an iterator's index into the kernel's source, so every new offset would cost a
// compilation. An aligned tensor therefore becomes a sub-buffer, and any other is copied to a
// buffer of its own. There an i32 tensor starts at index 1, which keeps the handling of indices
// under test.
class Ranges {
public:
    compute::command_queue &queue;

    explicit Ranges(compute::command_queue &target) : queue(target) {}

    template <class T>
    compute::buffer_iterator<T> input(const DLTensor &tensor) {
        const Range &range = range_of(tensor);
        return {range.buffer, range.start / sizeof(T)};
    }

    template <class T>
    compute::buffer_iterator<T> output(const DLTensor &tensor) {
        range_of(tensor).written = true;
        return input<T>(tensor);
    }

    // Stores a result that the library returned to the host.
    template <class T>
    void store(const DLTensor &tensor, T value) {
        queue.enqueue_write_buffer(whole(tensor), tensor.byte_offset, sizeof value, &value);
    }

    void copy_back() {
        for (const Range &range : ranges) {
            if (!range.written || !range.copied) continue;
            queue.enqueue_copy_buffer(range.buffer, whole(*range.tensor), range.start,
                                      range.tensor->byte_offset, bytes(*range.tensor));
        }
    }

    static compute::buffer whole(const DLTensor &tensor) {
        return compute::buffer(static_cast<cl_mem>(tensor.data));
    }

    static size_t bytes(const DLTensor &tensor) { return size(tensor) * (tensor.dtype.bits / 8); }

private:
    struct Range {
        const DLTensor *tensor;
        compute::buffer buffer;
        size_t start = 0;
        bool copied = false;
        bool written = false;
    };

    std::vector<Range> ranges;

    // The input and output of an in-place call share a range.
    Range &range_of(const DLTensor &tensor) {
        const auto known = std::find_if(ranges.begin(), ranges.end(), [&](const Range &range) {
            return range.tensor->data == tensor.data &&
                   range.tensor->byte_offset == tensor.byte_offset;
        });
        return known != ranges.end() ? *known : ranges.emplace_back(make_range(tensor));
    }

    Range make_range(const DLTensor &tensor) {
        if (tensor.byte_offset == 0 || size(tensor) == 0) return {&tensor, whole(tensor)};
        const cl_uint align_bits = queue.get_device().get_info<CL_DEVICE_MEM_BASE_ADDR_ALIGN>();
        if (tensor.byte_offset * 8 % align_bits == 0) {
            return {&tensor, whole(tensor).create_subbuffer(0, tensor.byte_offset, bytes(tensor))};
        }
        const size_t start = Types<int32_t>::have(tensor) ? sizeof(int32_t) : 0;
        const compute::buffer own(queue.get_context(), start + bytes(tensor));
        queue.enqueue_copy_buffer(whole(tensor), own, tensor.byte_offset, start, bytes(tensor));
        return {&tensor, own, start, true};
    }
};

// For a call on one dense line of numbers.
inline Reason decline_line(const seam_call &call, const DLTensor &values, int axis) {
    if (!Numbers::have(values)) return not_compiled;
    const Reason reason = unless_one_line(values, axis);
    return reason != accepted ? reason : unless_all_dense(call);
}

} // namespace adapter
