// arg_reduce: the least or greatest element of each line, and the index where it first occurs.
//
// Elements of every type become unsigned scores, so that one comparison serves both directions and
// all NaN rules. The launch is that of reduce: one pass, with 16-byte loads where lines of 4-byte
// elements are contiguous. The first index is also a right answer for `ties=any`.
#include "../blocks/fold.cuh"
#include "../blocks/reduce.cuh"

namespace impl {
namespace {

template <class Word, bool Contiguous>
struct ArgReducer : Best<Word> {
    using Value = Candidate<Word>;
    WordFold<Word> scores;
    Lines input;
    char *values;
    i64 *indices;

    DEVICE Value fold(i64 line, Worker worker) const {
        const char *start = input.start(line);
        Value best = this->identity();
        const auto take = [&](Word bits, i64 i) {
            const Word unsigned_zero = scores.input.is_zero(bits) ? 0 : bits; // the zeros tie
            const Word score =
                scores.input.is_nan(bits) ? scores.nan_score : scores.score(unsigned_zero);
            best = (*this)(best, {score, static_cast<u64>(i)});
        };
        if constexpr (Contiguous) {
            sweep_dense(reinterpret_cast<const Word *>(start), input.length, worker, take);
        } else {
            const auto fetch = [&](i64 i) { return scores.fetch(start + i * input.stride); };
            sweep(input.length, worker, fetch, take);
        }
        return best;
    }

    DEVICE void finish(i64 line, Value best) const {
        write_bits(values + line * input.size, input.size, scores.from_score(best.score));
        indices[line] = static_cast<i64>(best.payload);
    }
};

template <class Word, bool Contiguous>
void launch(Job &job, const FoldCall &call, const Lines &input) {
    const ArgReducer<Word, Contiguous> reducer = {{},
                                                  word_fold<Word>(call),
                                                  input,
                                                  job.data(job.call.outputs[0]),
                                                  job.data<i64>(job.call.outputs[1])};
    reduce_lines(job, reducer, reduce_shape(job, input));
}

} // namespace

void run_arg_reduce(Job &job) {
    const FoldCall call(job.call, job.call.inputs[0], job.call.outputs[0]);
    const Lines input = lines_of(job, job.call.inputs[0], call.axis);
    if (input.count() == 0) return;
    if (input.size == 8) return launch<u64, false>(job, call, input);
    if (input.size == 4 && input.is_contiguous()) return launch<u32, true>(job, call, input);
    launch<u32, false>(job, call, input);
}

} // namespace impl
