// arg_reduce: the least or greatest element of each line, and the index where it first occurs.
//
// Elements of every type become unsigned scores, so that one comparison serves both directions and
// all NaN rules. The launch is that of reduce: one pass, with 16-byte loads. The first index is
// also a right answer for `ties=any`.
//
// The same kernels serve reduce's `last_nonzero`. That operator does not commute, but choosing the
// non-zero element with the highest index does.
#include "arg_reduce.cuh"

#include "../blocks/fold_call.cuh"
#include "../blocks/fold_line.cuh"

namespace impl {
namespace {

template <class Element>
struct ArgReducer : Best<WordFor<Element>> {
    using Value = Candidate<WordFor<Element>>;
    KeyOrder<WordFor<Element>> order;
    u64 index_flip; // every bit, if the last of equals wins
    Lines input;
    Access access;
    Element *values;
    i64 *indices; // null for last_nonzero
    Element init;

    DEVICE Value fold(i64 line, Worker worker) const {
        const auto lift = [&](Element bits, i64 i) { return Value{order(bits), i ^ index_flip}; };
        return fold_line<Element>(input, access, line, worker, Best<WordFor<Element>>{}, lift);
    }

    DEVICE void finish(i64 line, Value best) const {
        const i64 index = static_cast<i64>(best.payload ^ index_flip);
        const char *winner = input.start(line) + index * input.stride;
        const bool found = indices != nullptr || best.score != 0;
        values[line] = found ? *reinterpret_cast<const Element *>(winner) : init;
        if (indices != nullptr) indices[line] = index;
    }
};

// `score_for` makes a score from the elements' format.
template <class ScoreFor>
void choose(Job &job, const Lines &input, bool last_nonzero, u64 init, ScoreFor score_for) {
    const DLTensor *outputs = job.call.outputs;
    const ReduceShape shape = reduce_shape(job, input);
    with_unsigned(input.size, [&](auto type) {
        using Element = decltype(type);
        const auto format = format_of<WordFor<Element>>(seam_type_of(&outputs[0]));
        const ArgReducer<Element> reducer = {{},
                                             {score_for(format), format, true},
                                             last_nonzero ? ~u64{0} : 0,
                                             input,
                                             access_for(input, shape),
                                             job.data<Element>(outputs[0]),
                                             last_nonzero ? nullptr : job.data<i64>(outputs[1]),
                                             static_cast<Element>(init)};
        reduce_lines<tuning::arg_reduce_resident<Element>>(job, reducer, shape);
    });
}

} // namespace

void choose_extreme(Job &job, const Lines &input, bool least, bool nans_win) {
    choose(job, input, false, 0, [=](const auto &format) {
        return with_nan_score(total_order(format, least), format, nans_win ? format.all : 0);
    });
}

void choose_last_nonzero(Job &job, const Lines &input, u64 init) {
    choose(job, input, true, init, [](const auto &format) { return truth(format, false); });
}

void run_arg_reduce(Job &job) {
    const FoldCall call(job.call, job.call.inputs[0], job.call.outputs[0]);
    const Lines input = lines_of(job, job.call.inputs[0], call.axis);
    if (input.count() > 0) choose_extreme(job, input, call.combine == SEAM_MIN, call.keeps_nans());
}

} // namespace impl
