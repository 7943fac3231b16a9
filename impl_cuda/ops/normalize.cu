// normalize: the layer norm or the RMS norm of each row.
//
// Each chunk's mean and squared deviations are found in registers, and joined by the formula of
// Chan, Golub and LeVeque (1979). That loses nothing to a mean far larger than the spread, and a
// block needs one reduction. A row that fits on chip is read once (blocks/rescale.cuh).
#include "../blocks/rescale.cuh"

namespace impl {
namespace {

DEVICE float inverse_root(float x) { return rsqrtf(x); }
DEVICE double inverse_root(double x) { return rsqrt(x); }

template <class Real>
struct Moments {
    Real count, mean;
    Real squares; // the sum of (x - mean)^2

    template <class Shuffle>
    DEVICE Moments shuffled(Shuffle shuffle) const {
        return {shuffle(count), shuffle(mean), shuffle(squares)};
    }
};

template <class Element>
struct Normalize {
    using Real = RealFor<Element>;
    using Value = Moments<Real>;
    static constexpr int n = vector_items<Element>;
    ChunkedLine<Element> weight, bias; // which has no length if it is absent
    Real eps;
    bool centres;

    DEVICE Value identity() const { return {0, 0, 0}; }

    DEVICE Value operator()(Value a, Value b) const {
        const Real count = a.count + b.count, share = b.count / max(count, Real{1});
        const Real gap = b.mean - a.mean;
        return {count, a.mean + gap * share,
                a.squares + b.squares + gap * (gap * (a.count * share))};
    }

    // The mean is taken relative to one of the elements, and so is exact if they are all equal.
    DEVICE Value measure(Value so_far, const Reals<Element> &x, u32 inside) const {
        const Real count = static_cast<Real>(__popc(inside));
        Real deviations[n], sum = 0, squares = 0;
#pragma unroll
        for (int i = 0; i < n; i++) {
            deviations[i] = x.item[i] - x.item[0];
            sum += inside >> i & 1 ? deviations[i] : 0;
        }
        const Real mean = sum / count;
#pragma unroll
        for (int i = 0; i < n; i++) {
            const Real deviation = inside >> i & 1 ? deviations[i] - mean : 0;
            squares += deviation * deviation;
        }
        return (*this)(so_far, {count, x.item[0] + mean, squares});
    }

    struct Scale {
        Real centre, factor;
    };

    DEVICE Scale scale(Value row) const {
        const Real centre = centres ? row.mean : 0, off_centre = row.mean - centre;
        return {centre, inverse_root(row.squares / row.count + off_centre * off_centre + eps)};
    }

    DEVICE Reals<Element> map(Reals<Element> x, Scale row, i64 first) const {
        const Reals<Element> weights = to_reals(weight.load(first));
        const Reals<Element> biases =
            bias.length > 0 ? to_reals(bias.load(first)) : Reals<Element>{};
#pragma unroll
        for (int i = 0; i < n; i++) {
            x.item[i] = (x.item[i] - row.centre) * row.factor * weights.item[i] + biases.item[i];
        }
        return x;
    }
};

} // namespace

void run_normalize(Job &job) {
    const seam_call &call = job.call;
    with_floating(seam_type_of(&call.inputs[0]), [&](auto type) {
        using Element = decltype(type);
        const auto line = [&](int input) -> ChunkedLine<Element> {
            if (input >= call.input_count) return {nullptr, 0, 0};
            const Lines lines = lines_of(job, call.inputs[input], 0);
            return {lines.data, lines.stride, lines.length};
        };
        const Normalize<Element> rule = {line(1), line(2),
                                         static_cast<RealFor<Element>>(seam_real(&call, "eps")),
                                         seam_is(&call, "kind", "layer")};
        rescale_lines<Element>(job, call.inputs[0].ndim - 1, rule);
    });
}

} // namespace impl
