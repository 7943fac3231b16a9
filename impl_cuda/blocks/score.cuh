// Maps from the bits of an element to an unsigned word. The type and the conventions are masks and
// limits, so one short sequence of instructions with no branch serves them all.
#pragma once

#include "format.cuh"

namespace impl {

// Flips one of two sets of bits, according to the sign.
template <class Word>
struct Toggle {
    Word sign, if_set, if_clear;

    HOST_DEVICE Word operator()(Word bits) const {
        return bits ^ ((bits & sign) != 0 ? if_set : if_clear);
    }
};

template <class Word>
struct Score {
    Toggle<Word> toggle;
    Word magnitude, limit;
    Word beyond; // the score of every element whose magnitude is above the limit

    HOST_DEVICE Word operator()(Word bits) const {
        return (bits & magnitude) > limit ? beyond : toggle(bits);
    }
};

template <class Word>
Score<Word> sign_extension(const Format<Word> &format) {
    return {{format.sign, static_cast<Word>(~format.all), 0}, 0, 0, 0};
}

// 1 for an element that is not zero, or with `negated` for one that is.
template <class Word>
Score<Word> truth(const Format<Word> &format, bool negated) {
    return {{format.sign, format.sign ^ negated, negated}, format.magnitude, 0, !negated};
}

// Scores that rise, or fall, with the element; for floats, in IEEE 754's total order.
template <class Word>
Score<Word> total_order(const Format<Word> &format, bool descending) {
    const Word flip = descending ? format.all : 0;
    const Word if_negative = format.is_floating() ? format.all : format.sign;
    return {{format.sign, if_negative ^ flip, format.sign ^ flip}, 0, 0, 0};
}

// Leads from the scores of total_order back to the elements.
template <class Word>
Toggle<Word> from_total_order(const Format<Word> &format, bool descending) {
    const Toggle<Word> toggle = total_order(format, descending).toggle;
    return descending ? toggle : Toggle<Word>{toggle.sign, toggle.if_clear, toggle.if_set};
}

template <class Word>
Score<Word> with_nan_score(Score<Word> score, const Format<Word> &format, Word nan_score) {
    return {score.toggle, format.magnitude, format.infinity, nan_score};
}

// A score under which the two zeros may tie. It then has no inverse, so elements are scored each
// time that they are looked at, and never stored scored.
template <class Word>
struct KeyOrder {
    Score<Word> score;
    Word negative_zero; // 0 if the zeros do not tie

    KeyOrder(const Score<Word> &rule, const Format<Word> &format, bool zeros_tie)
        : score(rule), negative_zero(zeros_tie && format.is_floating() ? format.sign : 0) {}

    DEVICE Word operator()(Word bits) const { return score(bits == negative_zero ? 0 : bits); }
};

// How sort and top_k rank elements.
struct Ranking {
    seam_type type;
    bool descending;
    bool nans_greatest, zeros_tie;

    template <class Word>
    KeyOrder<Word> order() const {
        const Format<Word> format = format_of<Word>(type);
        const Score<Word> total = total_order(format, descending);
        const Word nan_score = descending ? 0 : format.all;
        return {nans_greatest ? with_nan_score(total, format, nan_score) : total, format,
                zeros_tie};
    }
};

} // namespace impl
