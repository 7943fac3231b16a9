// Measures each line, and then maps its elements by what was measured, as softmax and the norms do.
//
// A thread stages its share of a line in shared memory, with all its loads in flight at once, and
// reads it there for both steps. So a line that fits a block's shared memory is read from global
// memory once. A longer one is split among blocks, and read twice: one launch measures it, and
// another maps it. Threads lie along or across the lines as in reduce.cuh.
//
// A Rule is a commutative operator (see warp.cuh) on measurements, which also has
//     Value measure(Value so_far, Reals, u32 inside)   takes in a chunk; see chunks.cuh
//     Scale scale(Value)                               what is left to do once for a line
//     Reals map(Reals, Scale, i64 first)
#pragma once

#include "chunks.cuh"
#include "narrow.cuh"
#include "reduce.cuh"

namespace impl {

template <class Element>
using RealFor = std::conditional_t<sizeof(Element) == 8, double, float>;

template <class Element>
using Reals = Pack<RealFor<Element>, vector_items<Element>>;

template <class Element, int N>
DEVICE Reals<Element> to_reals(const Pack<Element, N> &chunk) {
    Reals<Element> reals;
#pragma unroll
    for (int i = 0; i < N; i++) reals.item[i] = static_cast<RealFor<Element>>(chunk.item[i]);
    return reals;
}

struct RescaleShape : ReduceShape {
    int depth; // chunks for each thread
};

template <class T>
struct Rescale {
    Lines input, output;
    RescaleShape shape;
    Partials<T> partials;
    T *measurements; // of split lines
};

// The chunks of one thread.
template <class Element>
class StagedChunks {
public:
    static constexpr int n = vector_items<Element>;

    DEVICE StagedChunks(const Lines &lines, const RescaleShape &shape, const LineShare &share,
                        uint4 *shared)
        : line_(chunked<Element>(lines, share.active ? share.line : 0)), step_(shape.along * n),
          slots_(reinterpret_cast<Element *>(shared + threadIdx.x)) {
        const i64 span = i64{shape.depth} * step_;
        first_ = share.part * span + share.rank * n - line_.overhang();
        end_ = share.active ? smaller(first_ + span, lines.length) : first_;
        for_each_slot([&](i64 first, Element *slot) { line_.stage(first, slot); });
        await_staging();
    }

    // Calls visit(elements, first index, bits of those that are inside the line).
    template <class Visit>
    DEVICE void for_each(Visit visit) const {
        for_each_slot([&](i64 first, Element *slot) {
            visit(to_reals(Pack<Element, n>::load(slot)), first, line_.inside(first));
        });
    }

private:
    ChunkedLine<Element> line_;
    int step_;
    Element *slots_;
    i64 first_, end_;

    template <class Visit>
    DEVICE void for_each_slot(Visit visit) const {
        Element *slot = slots_;
#pragma unroll 1
        for (i64 first = first_; first < end_; first += step_, slot += blockDim.x * n) {
            visit(first, slot);
        }
    }
};

template <class Element, class Rule, class T = typename Rule::Value>
__global__ void LAUNCH_BOUNDS(tuning::rescale_threads, tuning::rescale_resident<Element>)
    rescale_kernel(const __grid_constant__ Rescale<T> plan, const __grid_constant__ Rule rule,
                   bool measured) {
    SEAM_DYNAMIC_SHARED(uint4, shared);
    const RescaleShape &shape = plan.shape;
    const LineShare share(shape);
    const StagedChunks<Element> chunks(plan.input, shape, share, shared);

    T value = rule.identity();
    if (!measured) {
        chunks.for_each([&](const Reals<Element> &elements, i64, u32 inside) {
            value = rule.measure(value, elements, inside);
        });
        T *values = reinterpret_cast<T *>(shared + shape.depth * blockDim.x);
        const bool has_result = grid_reduce(value, rule, shape, share, plan.partials, values);
        if (shape.parts > 1) {
            if (has_result) plan.measurements[share.line] = value;
            return;
        }
        const int first_thread = shape.side_by_side ? share.member : share.member * shape.along;
        if (has_result) values[first_thread] = value;
        __syncthreads();
        if (share.active) value = values[first_thread];
    } else if (share.active) {
        value = plan.measurements[share.line];
    }
    if (!share.active) return;

    const auto scale = rule.scale(value);
    const auto output = chunked<Element>(plan.output, share.line);
    chunks.for_each([&](const Reals<Element> &elements, i64 first, u32) {
        const Reals<Element> results = rule.map(elements, scale, first);
        Pack<Element, vector_items<Element>> chunk;
#pragma unroll
        for (int i = 0; i < vector_items<Element>; i++) {
            chunk.item[i] = narrowed<Element>(results.item[i]);
        }
        output.store(first, chunk);
    });
}

// The chunks of the line that has most.
inline i64 chunk_count(const Lines &lines, const DLTensor &tensor) {
    i64 offsets = static_cast<i64>(tensor.byte_offset);
    for (const i64 stride : lines.starts.strides) offsets |= stride;
    const bool overhangs = lines.stride == lines.size && offsets % vector_bytes != 0;
    return divide_up(lines.length * lines.size + (overhangs ? vector_bytes - lines.size : 0),
                     vector_bytes);
}

inline RescaleShape rescale_shape(const Job &job, const Lines &lines, i64 chunks) {
    const i64 count = lines.count();
    const bool small = job.small_tiles && count * chunks <= tuning::small_rescale_input;
    const i64 room = small ? tuning::small_rescale_room
                           : (job.shared_bytes - tuning::rescale_reserve) / vector_bytes;
    // Every thread gets room for as many chunks as the one that has most.
    const i64 sure_room = room - (small ? 2 * warp_size : tuning::rescale_threads);
    const bool side_by_side = lie_side_by_side(lines);
    // Fewer lines side by side still fill a sector of 32 bytes, and may then fit.
    int least_across = side_by_side ? power_of_two_for(count, warp_size) : 1;
    if (32 / lines.size * chunks <= sure_room) {
        while (least_across * chunks > sure_room) least_across /= 2;
    }
    const i64 together = least_across * chunks;
    const bool large = together <= sure_room && together > tuning::threads * tuning::rescale_split;
    const int most = small ? 2 * warp_size : large ? tuning::rescale_threads : tuning::threads;

    const i64 coalesced = side_by_side ? 1 : smaller(chunks, 4);
    const int along = power_of_two_for(larger(divide_up(chunks, tuning::rescale_chunks), coalesced),
                                       most / least_across);
    const int across = power_of_two_for(larger(count, warp_size / along), most / along);
    i64 depth = divide_up(chunks, along);
    if (depth * along * across > room)
        depth = small ? tuning::rescale_chunks : tuning::rescale_split;
    const int parts = static_cast<int>(divide_up(chunks, along * depth));
    return {{count, along, across, side_by_side, parts}, static_cast<int>(depth)};
}

// Runs the rule along `axis`, from the call's first input to its output.
template <class Element, class Rule>
void rescale_lines(Job &job, int axis, const Rule &rule) {
    using T = typename Rule::Value;
    static_assert(sizeof(T) * tuning::rescale_threads < tuning::rescale_reserve);
    const DLTensor &values = job.call.inputs[0];
    if (seam_element_count(&values) == 0) return;
    const Lines input = lines_of(job, values, axis);
    const RescaleShape shape = rescale_shape(job, input, chunk_count(input, values));
    const Rescale<T> plan = {input, lines_of(job, job.call.outputs[0], axis), shape,
                             make_partials<T>(job, shape),
                             job.take_scratch<T>(shape.parts > 1 ? shape.lines : 0)};
    if (job.planning) return;

    const int threads = shape.along * shape.across;
    const int bytes = threads * (shape.depth * vector_bytes + sizeof(T));
    if (bytes > tuning::plain_shared_bytes) {
        cudaFuncSetAttribute(rescale_kernel<Element, Rule, T>,
                             cudaFuncAttributeMaxDynamicSharedMemorySize, bytes);
    }
    for (int launch = 0; launch < (shape.parts > 1 ? 2 : 1); launch++) {
        SEAM_LAUNCH((rescale_kernel<Element, Rule, T>), shape.groups() * shape.parts, threads,
                    bytes, job.stream, plan, rule, launch == 1);
    }
}

// Calls `body` with an element of a floating type.
template <class Body>
void with_floating(seam_type type, Body body) {
    switch (type) {
    case SEAM_F16: return body(F16{});
    case SEAM_BF16: return body(BF16{});
    case SEAM_F32: return body(float{});
    default: return body(double{});
    }
}

} // namespace impl
