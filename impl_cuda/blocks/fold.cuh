// The `combine`, `nan` and `init` parameters, as operators for the reductions and scans.
//
// Kernels are compiled once per accumulator type. They choose the element type and the operator
// outside their loops, by handing a loop to one of the fold's `with_` methods, which compile a copy
// of it for each choice. A fold is an operator (see warp.cuh) that also has
//     with_element(body)        calls body(Element{}) with the input's type
//     with_operator(body)       calls body(op) with an operator that has nothing left to decide
//     with_result(body)         calls body(Result{}) with the output's type
//     Value map(Element)        applies the NaN rule or the test for zero; only ever to elements
//     Result result(Value, Result)
//     Value init                which goes on the left of every result
#pragma once

#include "score.cuh"

#include <seam/fold.h>

#include <cmath>

namespace impl {

template <class T>
struct Times {
    using Value = T;
    DEVICE T identity() const { return 1; }
    DEVICE T operator()(T a, T b) const { return a * b; }
};

template <class Word>
struct Highest {
    using Value = Word;
    DEVICE Word identity() const { return 0; }
    DEVICE Word operator()(Word a, Word b) const { return b > a ? b : a; }
};

template <class Word>
struct LastNonzero {
    using Value = Word;
    DEVICE Word identity() const { return 0; }
    DEVICE Word operator()(Word a, Word b) const { return b != 0 ? b : a; }
};

// The commonest folds on 4-byte elements, for the kernels that take nothing else.
template <class T>
struct PlainSum : Plus<T> {
    T init;

    DEVICE T map(u32 bits) const { return bit_cast<T>(bits); }
    DEVICE T result(T value) const { return init + value; }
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
    using Value = Word;
    int element_size, result_size;
    seam_combine combine; // sum, product, max or last_nonzero
    Score<Word> map;
    Toggle<Word> from_score;
    Word init;

    DEVICE Word identity() const { return combine == SEAM_PRODUCT; }
    DEVICE Word operator()(Word a, Word b) const {
        if (combine == SEAM_SUM) return a + b;
        if (combine == SEAM_PRODUCT) return a * b;
        return b > (combine == SEAM_MAX ? a : 0) ? b : a;
    }

    template <class Body>
    DEVICE void with_element(Body body) const {
        if constexpr (sizeof(Word) == 8) {
            body(u64{});
        } else {
            element_size == 4 ? body(u32{}) : element_size == 2 ? body(u16{}) : body(u8{});
        }
    }

    template <class Body>
    DEVICE void with_operator(Body body) const {
        if (combine == SEAM_SUM) return body(Plus<Word>{});
        if (combine == SEAM_MAX) return body(Highest<Word>{});
        combine == SEAM_PRODUCT ? body(Times<Word>{}) : body(LastNonzero<Word>{});
    }

    template <class Body>
    DEVICE void with_result(Body body) const {
        using Half = std::conditional_t<sizeof(Word) == 8, u32, u16>;
        result_size == sizeof(Word) ? body(Word{}) : result_size == 1 ? body(u8{}) : body(Half{});
    }

    template <class Result>
    DEVICE Result result(Word value, Result) const {
        return static_cast<Result>(from_score(value));
    }
};

// Sums and products of floats.
template <class Real>
struct RealFold {
    using Value = Real;
    seam_type input_type;
    bool multiplies;
    Real nan_substitute; // itself a NaN if they propagate
    Real init;

    DEVICE Real identity() const { return multiplies; }
    DEVICE Real operator()(Real a, Real b) const { return multiplies ? a * b : a + b; }

    template <class Body>
    DEVICE void with_element(Body body) const {
        if constexpr (sizeof(Real) == 8) {
            body(double{});
        } else {
            if (input_type == SEAM_F32) return body(float{});
            input_type == SEAM_F16 ? body(F16{}) : body(BF16{});
        }
    }

    template <class Body>
    DEVICE void with_operator(Body body) const {
        multiplies ? body(Times<Real>{}) : body(Plus<Real>{});
    }

    template <class Body>
    DEVICE void with_result(Body body) const {
        body(Real{});
    }

    template <class Element>
    DEVICE Real map(Element element) const {
        const Real value = static_cast<Real>(element);
        return isnan(value) ? nan_substitute : value;
    }

    DEVICE Real result(Real value, Real) const { return value; }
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
    bool single; // c64
    bool replaces_nans;
    double nan_substitute;
    Complex init;

    template <class Body>
    DEVICE void with_element(Body body) const {
        single ? body(float2{}) : body(double2{});
    }

    template <class Body>
    DEVICE void with_operator(Body body) const {
        body(Plus<Complex>{});
    }

    template <class Body>
    DEVICE void with_result(Body body) const {
        with_element(body);
    }

    template <class Element>
    DEVICE Complex map(Element z) const {
        const bool is_nan = z.x != z.x || z.y != z.y;
        return replaces_nans && is_nan ? Complex{nan_substitute, 0} : Complex{z.x, z.y};
    }

    template <class Result>
    DEVICE Result result(Complex z, Result) const {
        using Part = decltype(Result::x);
        return {static_cast<Part>(z.real), static_cast<Part>(z.imaginary)};
    }
};

// Writes one result, in which `init` has been combined.
template <class Fold>
DEVICE void store_result(const Fold &fold, char *address, typename Fold::Value value) {
    fold.with_result([&](auto type) {
        *reinterpret_cast<decltype(type) *>(address) = fold.result(value, type);
    });
}

} // namespace impl
