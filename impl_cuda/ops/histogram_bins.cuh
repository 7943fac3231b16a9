// Which bin a sample belongs to.
#pragma once

#include "../blocks/format.cuh"

#include <cmath>
#include <limits>

namespace impl {

constexpr int no_bin = -1;
// Up to here, a bin number times a 24-bit significand is exact in a double.
constexpr i64 max_bins = i64{1} << 29;

struct BinRule {
    int bins;
    double min, max; // exact in f32
    bool clamps, closed;

    explicit BinRule(const seam_call &call)
        : bins(static_cast<int>(seam_int(&call, "bins"))), min(seam_real(&call, "min")),
          max(seam_real(&call, "max")), clamps(seam_is(&call, "outside", "clamp")),
          closed(seam_is(&call, "upper", "closed")) {}

    double scale() const { return bins / (max - min); }

    // Whether (x - min) * scale is free of rounding for all integers in range, at this precision.
    bool is_exact_on_integers(int significand_bits) const {
        int exponent;
        return min == std::floor(min) && max == std::floor(max) &&
               std::fmax(-min, max) <= std::ldexp(1, significand_bits - 1) &&
               std::frexp(scale(), &exponent) == 0.5 && scale() * (max - min) == bins;
    }

    bool fits_float() const {
        return bins <= 1 << 24 && std::isnormal(static_cast<float>(max - min)) &&
               std::isnormal(static_cast<float>(scale()));
    }
};

// Bins by one multiplication. The range is tested on the sample itself, so totals are exact.
template <class Real>
struct EvenBins {
    Real min, scale, last_bin;
    Real lowest, highest; // the samples that are counted

    explicit EvenBins(const BinRule &rule)
        : min(rule.min), scale(rule.scale()), last_bin(rule.bins - 1), lowest(min),
          highest(rule.max) {
        if (!rule.closed) highest = std::nextafter(highest, lowest);
        if (rule.clamps) lowest = -(highest = std::numeric_limits<Real>::infinity());
    }

    DEVICE bool counts(Real x) const { return x >= lowest && x <= highest; }
    DEVICE int operator()(Real x) const { return counts(x) ? nearest_bin(x) : no_bin; }

    DEVICE int nearest_bin(Real x) const {
        const Real position = (x - min) * scale;
        return static_cast<int>(position < last_bin ? (position > 0 ? position : 0) : last_bin);
    }
};

// The sign of the exact sum of five doubles. The sum is kept as parts that do not overlap, in
// rising order of size, so the last that is not zero decides (Shewchuk, 1997).
DEVICE int sign_of_sum(double (&parts)[5]) {
#pragma unroll
    for (int next = 1; next < 5; next++) {
#pragma unroll
        for (int i = 0; i < next; i++) {
            const double a = parts[next], b = parts[i], sum = a + b, b_taken = sum - a;
            parts[i] = (a - (sum - b_taken)) + (b - b_taken);
            parts[next] = sum;
        }
    }
    int sign = 0;
#pragma unroll
    for (const double part : parts) sign = part > 0 ? 1 : part < 0 ? -1 : sign;
    return sign;
}

// The side of an edge that a sample lies on: the sign of
// x * bins - min * (bins - edge) - max * edge. With x cut in three, every product is exact.
// Few samples come here, so loops call it and stay short.
static __device__ __noinline__ int side_of_edge(double sign, u64 magnitude, int edge, int bins,
                                                double min, double max) {
    constexpr u64 piece = (1 << 22) - 1;
    const double factor = sign * bins;
    double terms[5] = {static_cast<double>(magnitude & piece) * factor,
                       static_cast<double>(magnitude & piece << 22) * factor,
                       static_cast<double>(magnitude & piece << 44) * factor, -min * (bins - edge),
                       -max * edge};
    return sign_of_sum(terms);
}

// Bins an element of any type: floats in double precision, and integers exactly.
class AnyBins {
public:
    Format<u64> format;

    AnyBins(const BinRule &rule, seam_type type)
        : format(format_of<u64>(type)), rule_(rule), even_(rule),
          rounds_(seam_is_integer(type) && !rule.is_exact_on_integers(53)),
          below_(rule.clamps ? 0 : no_bin), above_(rule.clamps ? rule.bins - 1 : no_bin),
          at_max_(rule.closed ? rule.bins - 1 : above_) {}

    DEVICE int operator()(u64 bits) const {
        if (format.is_floating()) return even_(format.real<double>(bits));
        if (rounds_) return exact_bin(bits);
        return even_(sign_of(bits) * static_cast<double>(magnitude_of(bits)));
    }

    // Estimates an integer's bin, and tests exactly only the edges that lie within the estimate's
    // error. That error is small because limits in f32 are at least 2^-24 of their size apart.
    DEVICE int exact_bin(u64 bits) const {
        const double sign = sign_of(bits);
        const u64 magnitude = magnitude_of(bits);
        const double position = (sign * static_cast<double>(magnitude) - rule_.min) * even_.scale;
        const double error = rule_.bins * 0x1p-26;
        int bin = static_cast<int>(fmin(fmax(floor(position + error), -1.0), 1.0 * rule_.bins));
        int side = 1;
#pragma unroll 1
        for (; bin >= 0 && bin > position - error; bin--) {
            side = side_of_edge(sign, magnitude, bin, rule_.bins, rule_.min, rule_.max);
            if (side >= 0) break;
        }
        return bin < 0 ? below_ : bin < rule_.bins ? bin : side == 0 ? at_max_ : above_;
    }

private:
    BinRule rule_;
    EvenBins<double> even_;
    bool rounds_;
    int below_, above_, at_max_; // the bins of samples there

    DEVICE double sign_of(u64 bits) const { return (bits & format.sign) != 0 ? -1 : 1; }
    DEVICE u64 magnitude_of(u64 bits) const {
        const u64 wide = format.sign_extended(bits);
        return (bits & format.sign) != 0 ? -wide : wide;
    }
};

} // namespace impl
