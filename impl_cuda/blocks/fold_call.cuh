// Makes the fold that a call asks for.
#pragma once

#include "fold.cuh"

namespace impl {

// A call's fold parameters, with the types and the length that they apply to.
struct FoldCall : seam_fold {
    seam_type input, output;
    i64 length;

    FoldCall(const seam_call &call, const DLTensor &values, const DLTensor &results)
        : seam_fold(seam_fold_of(&call)), input(seam_type_of(&values)),
          output(seam_type_of(&results)), length(values.shape[axis]) {}

    bool is_arithmetic() const { return combine == SEAM_SUM || combine == SEAM_PRODUCT; }
    bool keeps_nans() const { return nan == SEAM_NAN_PROPAGATE || nan == SEAM_NAN_NONE; }
    double neutral() const { return combine == SEAM_PRODUCT ? 1 : 0; }
    double start() const { return has_init ? init : neutral(); }
    double nan_substitute() const {
        return keeps_nans() ? NAN : nan == SEAM_NAN_REPLACE ? nan_value : neutral();
    }
};

// Declines the call if it asks for an accumulator other than the default.
inline bool accept_fold(Job &job, const FoldCall &call) {
    if (call.output == seam_fold_type(call.combine, call.input)) return true;
    job.declined = "only the default accumulator types are built";
    return false;
}

template <class Word>
WordFold<Word> word_fold(const FoldCall &call) {
    const Format<Word> input = format_of<Word>(call.input), output = format_of<Word>(call.output);
    WordFold<Word> fold = {input.size, output.size, SEAM_MAX, {}, {}, 0};
    if (call.combine == SEAM_MIN || call.combine == SEAM_MAX) {
        const bool least = call.combine == SEAM_MIN;
        const Word nan_score = call.keeps_nans() ? input.all : 0;
        fold.map = with_nan_score(total_order(input, least), input, nan_score);
        fold.from_score = from_total_order(input, least);
        // A score of 0 reads back as NaN, which `skip_unless_all` gives for nothing but NaNs.
        const bool may_stay_nan = call.nan == SEAM_NAN_SKIP_UNLESS_ALL && call.length > 0;
        if (call.has_init) {
            fold.init = fold.map(input.bits_of(call.init));
        } else if (input.is_floating() && !may_stay_nan) {
            fold.init = fold.map(input.bits_of(least ? INFINITY : -INFINITY));
        }
    } else if (call.combine == SEAM_ALL || call.combine == SEAM_ANY) {
        const bool negated = call.combine == SEAM_ALL;
        fold.map = truth(input, negated);
        fold.from_score = {0, negated, negated};
        fold.init = call.has_init && (call.init != 0) != negated;
    } else {
        const bool counts = call.combine == SEAM_COUNT;
        fold.combine = counts ? SEAM_SUM : call.combine;
        fold.map = counts ? truth(input, false) : sign_extension(input);
        fold.init = output.bits_of(call.start());
    }
    return fold;
}

template <class Real>
RealFold<Real> real_fold(const FoldCall &call) {
    return {call.input, call.combine == SEAM_PRODUCT, static_cast<Real>(call.nan_substitute()),
            static_cast<Real>(call.start())};
}

// Calls `launch` with the fold that serves any call.
template <class Launch>
void with_fold(const FoldCall &call, Launch launch) {
    const bool wide = seam_type_size(call.input) == 8;
    if (seam_is_complex(call.input)) {
        launch(ComplexFold{{},
                           call.input == SEAM_C64,
                           !call.keeps_nans(),
                           call.nan_substitute(),
                           {call.start(), 0}});
    } else if (call.is_arithmetic() && !seam_is_integer(call.input)) {
        wide ? launch(real_fold<double>(call)) : launch(real_fold<float>(call));
    } else {
        wide ? launch(word_fold<u64>(call)) : launch(word_fold<u32>(call));
    }
}

// Calls `launch` with a PlainSum if the call is one, and returns whether it was.
template <class Launch>
bool with_plain_sum(const FoldCall &call, Launch launch) {
    if (call.combine != SEAM_SUM || !call.keeps_nans() || seam_type_size(call.input) != 4) {
        return false;
    }
    if (call.input == SEAM_F32) {
        launch(PlainSum<float>{{}, static_cast<float>(call.start())});
    } else {
        launch(PlainSum<u32>{{}, format_of<u32>(call.output).bits_of(call.start())});
    }
    return true;
}

} // namespace impl
