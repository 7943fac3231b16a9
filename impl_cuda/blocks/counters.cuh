// Counters that are private to a block, in shared memory.
//
// Each counter has up to 32 copies in neighbouring banks, and a lane always uses the same copy.
// With 32 of them no two lanes ever meet in a bank, so skewed data counts as fast as uniform data.
#pragma once

#include "../tuning.h"
#include "warp.cuh"

namespace impl {

// The digits that sort and top_k count.
constexpr int digit_bits = 8;
constexpr int radix = 1 << digit_bits;

struct CounterShape {
    int count;
    int copies; // a power of two

    size_t bytes() const { return sizeof(u32) * count * copies; }
};

// A copy must be cleared and summed, so it is made only if the block's samples outnumber it.
inline CounterShape counter_shape(int count, i64 samples_per_block) {
    const i64 words = smaller(tuning::shared_counters, samples_per_block);
    int copies = 1;
    while (copies < warp_size && i64{count} * copies * 2 <= words) copies *= 2;
    return {count, copies};
}

class Counters {
public:
    // Clears the counters. Contains a barrier.
    DEVICE Counters(u32 *shared, CounterShape shape)
        : shared_(shared), mine_(shared + (lane_index() & (shape.copies - 1))), shape_(shape) {
        const int words = shape.count * shape.copies;
#pragma unroll 1
        for (int i = threadIdx.x; i < words; i += blockDim.x) shared[i] = 0;
        __syncthreads();
    }

    DEVICE void add(int counter) const { atomicAdd(mine_ + counter * shape_.copies, 1u); }

    // After a barrier, the block calls visit(counter, total) once for each total that is not 0.
    template <class Visit>
    DEVICE void collect(Visit visit) const {
        __syncthreads();
#pragma unroll 1
        for (int counter = threadIdx.x; counter < shape_.count; counter += blockDim.x) {
            u32 total = 0;
#pragma unroll 1
            for (int copy = 0; copy < shape_.copies; copy++) {
                // Each lane starts at another copy, and so in another bank.
                total +=
                    shared_[counter * shape_.copies + ((counter + copy) & (shape_.copies - 1))];
            }
            if (total != 0) visit(counter, total);
        }
    }

private:
    u32 *shared_, *mine_;
    CounterShape shape_;
};

} // namespace impl
