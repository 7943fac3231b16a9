// The `combine`, `nan` and `init` parameters, as operators for the reductions and scans.
//
// Kernels are compiled once per accumulator type, and convert elements as they load them. A fold is
// an operator (see warp.cuh) that also has
//     Raw fetch(const char *)     loads an element
//     Value map(Raw)              applies the NaN rule or the test for zero; only ever to elements
//     void store(char *, Value)   combines `init` in on the left, and writes a result
#pragma once

#include "format.cuh"

#include <seam/fold.h>

#include <cmath>

namespace impl {

// The commonest folds on 4-byte elements, with nothing left to decide at run time.
template <class T>
struct PlainSum : Plus<T> {
    using Raw = u32;
    T init;

    DEVICE T map(u32 bits) const { return bit_cast<T>(bits); }
    DEVICE T result(T value) const { return init + value; }
    DEVICE void store(char *address, T value) const {
        *reinterpret_cast<T *>(address) = result(value);
    }
};

struct PlainCount : PlainSum<u32> {
    u32 magnitude;
    DEVICE u32 map(u32 bits) const { return (bits & magnitude) != 0; }
};

// Every fold whose accumulator is an unsigned word. Signed sums and products wrap to the same bits.
// Minima and maxima of any type are the maximum of a score, and `all` and `any` are the minimum and
// the maximum of truth values. A NaN scores highest if it propagates, and else lowest.
template <class Word>
struct WordFold {
    using Raw = Word;
    using Value = Word;
    Format<Word> input, output;
    seam_combine combine; // sum, product, max or last_nonzero
    bool tests_zero;
    Word flip; // every bit for a minimum, which reverses the scores
    Word nan_score;
    Word init;

    HOST_DEVICE Word score(Word bits) const { return output.ordinal(bits) ^ flip; }
    DEVICE Word from_score(Word value) const { return output.from_ordinal(value ^ flip); }

    DEVICE Word identity() const { return combine == SEAM_PRODUCT; }
    DEVICE Word operator()(Word a, Word b) const {
        if (combine == SEAM_SUM) return a + b;
        if (combine == SEAM_PRODUCT) return a * b;
        return b > (combine == SEAM_MAX ? a : 0) ? b : a;
    }

    DEVICE Word fetch(const char *address) const { return input.read(address); }
    DEVICE Word map(Word bits) const {
        if (tests_zero) return Word{!input.is_zero(bits)} ^ flip;
        if (combine != SEAM_MAX) return input.sign_extended(bits);
        return input.is_nan(bits) ? nan_score : score(bits);
    }

    DEVICE void store(char *address, Word value) const {
        value = (*this)(init, value);
        write_bits(address, output.size, combine == SEAM_MAX ? from_score(value) : value);
    }
};

// Sums and products of floats.
template <class Real, class Word>
struct RealFold {
    using Raw = Word;
    using Value = Real;
    Format<Word> input;
    bool multiplies;
    Real nan_substitute; // itself a NaN if they propagate
    Real init;

    DEVICE Real identity() const { return multiplies; }
    DEVICE Real operator()(Real a, Real b) const { return multiplies ? a * b : a + b; }
    DEVICE Word fetch(const char *address) const { return input.read(address); }
    DEVICE Real map(Word bits) const {
        return input.is_nan(bits) ? nan_substitute : input.template real<Real>(bits);
    }
    DEVICE void store(char *address, Real value) const {
        *reinterpret_cast<Real *>(address) = (*this)(init, value);
    }
};

struct Complex {
    double real, imaginary;

    DEVICE Complex operator+(Complex b) const { return {real + b.real, imaginary + b.imaginary}; }
    template <class Shuffle>
    DEVICE Complex shuffled(Shuffle shuffle) const {
        return {shuffle(real), shuffle(imaginary)};
    }
};

// Sums of both complex types, in double precision.
struct ComplexFold : Plus<Complex> {
    using Raw = Complex;
    bool single; // c64
    bool replaces_nans;
    double nan_substitute;
    double init;

    DEVICE Complex fetch(const char *address) const {
        if (single) {
            const float2 z = *reinterpret_cast<const float2 *>(address);
            return {z.x, z.y};
        }
        const double2 z = *reinterpret_cast<const double2 *>(address);
        return {z.x, z.y};
    }

    DEVICE Complex map(Complex z) const {
        const bool is_nan = z.real != z.real || z.imaginary != z.imaginary;
        return replaces_nans && is_nan ? Complex{nan_substitute, 0} : z;
    }

    DEVICE void store(char *address, Complex z) const {
        if (single) {
            *reinterpret_cast<float2 *>(address) =
                make_float2(static_cast<float>(init + z.real), static_cast<float>(z.imaginary));
        } else {
            *reinterpret_cast<double2 *>(address) = make_double2(init + z.real, z.imaginary);
        }
    }
};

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
    WordFold<Word> fold = {};
    fold.input = format_of<Word>(call.input);
    fold.output = format_of<Word>(call.output);
    fold.tests_zero =
        call.combine == SEAM_COUNT || call.combine == SEAM_ALL || call.combine == SEAM_ANY;
    if (call.is_arithmetic() || call.combine == SEAM_COUNT || call.combine == SEAM_LAST_NONZERO) {
        fold.combine = call.combine == SEAM_COUNT ? SEAM_SUM : call.combine;
        fold.init = fold.output.bits_of(call.start());
        return fold;
    }
    fold.combine = SEAM_MAX;
    fold.flip = call.combine == SEAM_MIN ? fold.output.all : call.combine == SEAM_ALL;
    fold.nan_score = call.keeps_nans() ? fold.output.all : 0;
    // A score of 0 reads back as NaN, which is what `skip_unless_all` gives for nothing but NaNs.
    const bool may_stay_nan = call.nan == SEAM_NAN_SKIP_UNLESS_ALL && call.length > 0;
    if (call.has_init) {
        fold.init = fold.score(fold.output.bits_of(call.init));
    } else if (fold.output.is_floating() && !may_stay_nan) {
        fold.init = fold.score(fold.output.bits_of(fold.flip != 0 ? INFINITY : -INFINITY));
    }
    return fold;
}

template <class Real, class Word>
RealFold<Real, Word> real_fold(const FoldCall &call) {
    return {format_of<Word>(call.input), call.combine == SEAM_PRODUCT,
            static_cast<Real>(call.nan_substitute()), static_cast<Real>(call.start())};
}

// Calls `launch` with the fold that serves any call.
template <class Launch>
void with_fold(const FoldCall &call, Launch launch) {
    const bool wide = seam_type_size(call.input) == 8;
    if (seam_is_complex(call.input)) {
        launch(ComplexFold{
            {}, call.input == SEAM_C64, !call.keeps_nans(), call.nan_substitute(), call.start()});
    } else if (call.is_arithmetic() && !seam_is_integer(call.input)) {
        wide ? launch(real_fold<double, u64>(call)) : launch(real_fold<float, u32>(call));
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
