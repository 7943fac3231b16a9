// reduce: combines the elements of each line.
//
// It is one launch that reads the input once (blocks/reduce.cuh). Threads lie along or across the
// lines, whichever coalesces, and long lines are split among enough blocks to fill the device.
// Contiguous lines of 4-byte elements are read with 16-byte loads.
#include "../blocks/fold.cuh"
#include "../blocks/reduce.cuh"

namespace impl {
namespace {

template <class Fold, bool Contiguous>
struct FoldReducer : Fold {
    using Value = typename Fold::Value;
    Lines input, output;

    DEVICE Value fold(i64 line, Worker worker) const {
        const char *start = input.start(line);
        Value value = this->identity();
        const auto take = [&](typename Fold::Raw raw, i64) {
            value = (*this)(value, this->map(raw));
        };
        if constexpr (Contiguous) {
            sweep_dense(reinterpret_cast<const u32 *>(start), input.length, worker, take);
        } else {
            const auto fetch = [&](i64 i) { return this->fetch(start + i * input.stride); };
            sweep(input.length, worker, fetch, take);
        }
        return value;
    }

    DEVICE void finish(i64 line, Value value) const { this->store(output.start(line), value); }
};

// last_nonzero is not commutative, but choosing the non-zero element with the highest index is.
struct LastNonzeroReducer : Best<u64> {
    Lines input, output;
    u64 init;

    DEVICE Value fold(i64 line, Worker worker) const {
        const char *start = input.start(line);
        Value last = identity();
        sweep(
            input.length, worker,
            [&](i64 i) { return read_bits<u64>(start + i * input.stride, input.size); },
            [&](u64 bits, i64 i) {
                if (bits != 0) last = {static_cast<u64>(i) + 1, bits};
            });
        return last;
    }

    DEVICE void finish(i64 line, Value last) const {
        write_bits(output.start(line), output.size, last.score != 0 ? last.payload : init);
    }
};

} // namespace

void run_reduce(Job &job) {
    const FoldCall call(job.call, job.call.inputs[0], job.call.outputs[0]);
    if (!accept_fold(job, call)) return;
    const Lines input = lines_of(job, job.call.inputs[0], call.axis);
    const Lines output = lines_of(job, job.call.outputs[0], call.axis);
    if (input.count() == 0) return;
    const ReduceShape shape = reduce_shape(job, input);

    if (call.combine == SEAM_LAST_NONZERO) {
        reduce_lines(job, LastNonzeroReducer{{}, input, output, word_fold<u64>(call).init}, shape);
        return;
    }
    const auto contiguous = [&](auto fold) {
        reduce_lines(job, FoldReducer<decltype(fold), true>{fold, input, output}, shape);
    };
    if (input.is_contiguous() && input.size == 4) {
        if (with_plain_sum(call, contiguous)) return;
        if (!call.is_arithmetic()) return contiguous(word_fold<u32>(call));
    }
    with_fold(call, [&](auto fold) {
        reduce_lines(job, FoldReducer<decltype(fold), false>{fold, input, output}, shape);
    });
}

} // namespace impl
