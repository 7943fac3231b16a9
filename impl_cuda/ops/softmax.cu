// softmax: the exponentials of a line over their sum, or the logarithms of those.
//
// The greatest element and the sum are found together (Milakov and Gimelshein, 2018): a partial sum
// is kept relative to the greatest element so far, and scaled down when a greater one turns up. So
// a block needs one reduction, and a line that fits on chip is read once (blocks/rescale.cuh).
#include "../blocks/rescale.cuh"

#include <cfloat>

namespace impl {
namespace {

DEVICE float exponential(float x) { return expf(x); }
DEVICE double exponential(double x) { return exp(x); }
DEVICE float logarithm(float x) { return logf(x); }
DEVICE double logarithm(double x) { return log(x); }

template <class Real>
struct Exponentials {
    Real greatest; // never -inf, so that a masked stretch gives 0 and not NaN
    Real sum;      // of exp(x - greatest)

    template <class Shuffle>
    DEVICE Exponentials shuffled(Shuffle shuffle) const {
        return {shuffle(greatest), shuffle(sum)};
    }
};

template <class Element>
struct Softmax {
    using Real = RealFor<Element>;
    using Value = Exponentials<Real>;
    static constexpr int n = vector_items<Element>;
    bool takes_log;

    DEVICE Value identity() const {
        return {static_cast<Real>(sizeof(Real) == 4 ? -FLT_MAX : -DBL_MAX), 0};
    }

    DEVICE Value operator()(Value a, Value b) const {
        const Value high = a.greatest > b.greatest ? a : b, low = a.greatest > b.greatest ? b : a;
        return {high.greatest, high.sum + low.sum * exponential(low.greatest - high.greatest)};
    }

    DEVICE Value measure(Value so_far, const Reals<Element> &x, u32 inside) const {
        Real greatest = so_far.greatest;
#pragma unroll
        for (int i = 0; i < n; i++) greatest = max(greatest, x.item[i]);
        Real sum = so_far.sum * exponential(so_far.greatest - greatest);
#pragma unroll
        for (int i = 0; i < n; i++) {
            const Real term = exponential(x.item[i] - greatest);
            sum += inside >> i & 1 ? term : 0;
        }
        return {greatest, sum};
    }

    struct Scale {
        Real greatest;
        Real normalizer; // the sum's reciprocal, or its logarithm
    };

    DEVICE Scale scale(Value line) const {
        return {line.greatest, takes_log ? logarithm(line.sum) : 1 / line.sum};
    }

    DEVICE Reals<Element> map(Reals<Element> x, Scale line, i64) const {
        if (takes_log) {
#pragma unroll
            for (int i = 0; i < n; i++) x.item[i] = (x.item[i] - line.greatest) - line.normalizer;
        } else {
#pragma unroll
            for (int i = 0; i < n; i++) {
                x.item[i] = exponential(x.item[i] - line.greatest) * line.normalizer;
            }
        }
        return x;
    }
};

} // namespace

void run_softmax(Job &job) {
    with_floating(seam_type_of(&job.call.inputs[0]), [&](auto type) {
        using Element = decltype(type);
        rescale_lines<Element>(job, static_cast<int>(seam_int(&job.call, "axis")),
                               Softmax<Element>{seam_int(&job.call, "log") != 0});
    });
}

} // namespace impl
