// reduce: combines the elements of each line.
//
// It is one launch that reads the input once (blocks/reduce.cuh). Threads lie along or across the
// lines, whichever coalesces, and load 16 bytes at a time either way. Long lines are split among
// enough blocks to fill the device.
#include "../blocks/fold_call.cuh"
#include "../blocks/fold_line.cuh"
#include "arg_reduce.cuh"

namespace impl {
namespace {

template <class Fold>
struct FoldReducer : Fold {
    using Value = typename Fold::Value;
    Lines input, output;
    Access access;

    DEVICE Value fold(i64 line, Worker worker) const {
        Value value = this->identity();
        this->with_operator([&](auto op) {
            if constexpr (!std::is_same_v<decltype(op), LastNonzero<Value>>) {
                value = fold_with(op, line, worker);
            }
        });
        return value;
    }

    template <class Op>
    DEVICE Value fold_with(Op op, i64 line, Worker worker) const {
        Value value = op.identity();
        this->with_element([&](auto type) {
            using Element = decltype(type);
            const auto lift = [&](Element element, i64) { return this->map(element); };
            value = fold_line<Element>(input, access, line, worker, op, lift);
        });
        return value;
    }

    DEVICE void finish(i64 line, Value value) const {
        store_result<Fold>(*this, output.start(line), (*this)(this->init, value));
    }
};

} // namespace

void run_reduce(Job &job) {
    const FoldCall call(job.call, job.call.inputs[0], job.call.outputs[0]);
    if (!accept_fold(job, call)) return;
    const Lines input = lines_of(job, job.call.inputs[0], call.axis);
    const Lines output = lines_of(job, job.call.outputs[0], call.axis);
    if (input.count() == 0) return;
    if (call.combine == SEAM_LAST_NONZERO) {
        return choose_last_nonzero(job, input, word_fold<u64>(call).init);
    }
    const ReduceShape shape = reduce_shape(job, input);
    with_fold(call, [&](auto fold) {
        using Reducer = FoldReducer<decltype(fold)>;
        reduce_lines(job, Reducer{fold, input, output, access_for(input, shape)}, shape);
    });
}

} // namespace impl
