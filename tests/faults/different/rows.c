/* Other formulas for softmax and normalize, with every step in the least precision allowed. */
#include "kind.h"

enum { LANES = 32 };

typedef double term(const struct job *job, double x, double centre);

/* Each lane sums every 32nd term, and the lanes are then added. */
static double sum_by_lanes(const struct job *job, term *term_of, double centre) {
    double lanes[LANES] = {0}, sum = 0;
    for (int64_t i = 0; i < job->in.length; i++) {
        const double next = rounded(job, term_of(job, get(job->in, i).f, centre));
        lanes[i % LANES] = rounded(job, lanes[i % LANES] + next);
    }
    for (int lane = 0; lane < smaller(LANES, job->in.length); lane++) {
        sum = rounded(job, sum + lanes[lane]);
    }
    return sum;
}

static double deviation(const struct job *job, double x, double centre) {
    return rounded(job, x - centre);
}

static double square(const struct job *job, double x, double centre) {
    return deviation(job, x, centre) * deviation(job, x, centre);
}

static double power(const struct job *job, double x, double peak) {
    return x == -INFINITY ? 0 : rounded(job, exp(deviation(job, x, peak)));
}

static double power_of_two(const struct job *job, double x, double peak) {
    return rounded(job, exp2(rounded(job, deviation(job, x, peak) * rounded(job, M_LOG2E))));
}

static double peak_of(line l) {
    double peak = -INFINITY;
    for (int64_t i = 0; i < l.length; i++) peak = fmax(peak, get(l, i).f);
    return peak;
}

static void store_softmax(const struct job *job, term *power_of, exp_sum total) {
    const double log_sum = rounded(job, log(total.sum)), reciprocal = rounded(job, 1 / total.sum);
    for (int64_t i = 0; i < job->in.length; i++) {
        const double x = get(job->in, i).f;
        const double y = job->takes_log ? deviation(job, x, total.peak) - log_sum
                                        : power_of(job, x, total.peak) * reciprocal;
        put(job->out, i, real(y));
    }
}

/* One pass, in order, which rescales the sum each time that the maximum rises. */
static bool online_softmax(struct job *job) {
    exp_sum total = {-INFINITY, 0};
    for (int64_t i = 0; i < job->in.length; i++) {
        const double x = get(job->in, i).f;
        if (x > total.peak)
            total = (exp_sum){x, rounded(job, total.sum * power(job, total.peak, x))};
        total.sum = rounded(job, total.sum + power(job, x, total.peak));
    }
    store_softmax(job, power, total);
    return true;
}

/* Powers of two, as a GPU has them. A row that may give anything gives zeros. */
static bool softmax_by_exp2(struct job *job) {
    const double peak = peak_of(job->in), sum = sum_by_lanes(job, power_of_two, peak);
    store_softmax(job, power_of_two, (exp_sum){peak, sum});
    for (int64_t i = 0; isnan(sum) && i < job->out.length; i++) put(job->out, i, real(0));
    return true;
}

/* No division: the logarithm of the sum is subtracted in the exponent. */
static bool softmax_by_log_sum(struct job *job) {
    const double peak = peak_of(job->in);
    const double log_sum = rounded(job, log(sum_by_lanes(job, power, peak)));
    for (int64_t i = 0; i < job->in.length; i++) {
        const double y = rounded(job, deviation(job, get(job->in, i).f, peak) - log_sum);
        put(job->out, i, real(job->takes_log ? y : exp(y)));
    }
    return true;
}

static moments two_passes(const struct job *job) {
    const double n = (double)job->in.length;
    const double centre = job->is_layer ? rounded(job, sum_by_lanes(job, deviation, 0) / n) : 0;
    return (moments){centre, rounded(job, sum_by_lanes(job, square, centre) / n)};
}

static double reciprocal_spread(const struct job *job, moments row) {
    return rounded(job, 1 / sqrt(rounded(job, row.mean_square + job->eps)));
}

static void store_weighted(const struct job *job, int64_t i, double normalized) {
    const double scaled = rounded(job, normalized * get(job->other, i).f);
    put(job->out, i, real(job->bias.length > 0 ? scaled + get(job->bias, i).f : scaled));
}

/* One pass, in order, with a running mean. */
static bool welford(struct job *job) {
    double mean = 0, squares = 0;
    for (int64_t i = 0; i < job->in.length; i++) {
        const double x = get(job->in, i).f, before = deviation(job, x, mean);
        if (job->is_layer) mean = rounded(job, mean + rounded(job, before / (double)(i + 1)));
        squares = rounded(job, squares + before * deviation(job, x, mean));
    }
    const double factor = reciprocal_spread(job, (moments){mean, squares / (double)job->in.length});
    for (int64_t i = 0; i < job->in.length; i++) {
        store_weighted(job, i, rounded(job, deviation(job, get(job->in, i).f, mean) * factor));
    }
    return true;
}

/* The normalized value is cast to the input's type before it meets the weight. */
static bool cast_before_weight(struct job *job) {
    const moments row = two_passes(job);
    const double factor = reciprocal_spread(job, row);
    for (int64_t i = 0; i < job->in.length; i++) {
        store_weighted(job, i, stored(job, deviation(job, get(job->in, i).f, row.centre) * factor));
    }
    return true;
}

/* The mean is scaled once, so that each element takes one fused multiply-add. */
static bool scale_and_shift(struct job *job) {
    const moments row = two_passes(job);
    const double factor = reciprocal_spread(job, row), shift = rounded(job, -row.centre * factor);
    for (int64_t i = 0; i < job->in.length; i++) {
        store_weighted(job, i, rounded(job, fma(get(job->in, i).f, factor, shift)));
    }
    return true;
}

const struct kind row_kinds[] = {
    {"online_softmax", "softmax", .hooks.kernel = online_softmax},
    {"softmax_by_exp2", "softmax", .hooks.kernel = softmax_by_exp2},
    {"softmax_by_log_sum", "softmax", .hooks.kernel = softmax_by_log_sum},
    {"welford", "normalize", .hooks.kernel = welford},
    {"cast_before_weight", "normalize", .hooks.kernel = cast_before_weight},
    {"scale_and_shift", "normalize", .hooks.kernel = scale_and_shift},
    {0},
};
