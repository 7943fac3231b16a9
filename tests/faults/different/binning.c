/* Other formulas for a sample's bin, with every step rounded to the least precision allowed. */
#include "kind.h"

typedef struct scale {
    seam_type precision;
    double min, max, bins;
} scale;

typedef double formula(const scale *s, double x);

static double in_precision(const scale *s, double x) { return narrowed(s->precision, real(x)).f; }
static double span(const scale *s) { return in_precision(s, s->max - s->min); }
static double offset(const scale *s, double x) { return in_precision(s, x - s->min); }

static int64_t bin_by(formula *position, const struct job *job, number sample) {
    const struct binning *b = &job->binning;
    const bool own_precision = seam_is(job->call, "precision", "input");
    if (own_precision && seam_is_integer(job->in.type)) return plain_bin(job, sample);
    const scale s = {own_precision ? job->in.type : SEAM_F32, b->min, b->max, (double)b->bins};
    const double x = in_precision(&s, to_double(job->in.type, sample));
    if (isnan(x)) return NO_BIN;
    if (x < s.min) return b->clamp ? 0 : NO_BIN;
    if (x >= s.max) return b->clamp || (b->closed && x == s.max) ? b->bins - 1 : NO_BIN;
    return (int64_t)fmax(0, fmin(position(&s, x), s.bins - 1));
}

static double multiply_first(const scale *s, double x) {
    return in_precision(s, in_precision(s, offset(s, x) * s->bins) / span(s));
}

static double divide_by_width(const scale *s, double x) {
    return in_precision(s, offset(s, x) / in_precision(s, span(s) / s->bins));
}

static double reciprocal(const scale *s, double x) {
    return in_precision(s, offset(s, x) * in_precision(s, s->bins * in_precision(s, 1 / span(s))));
}

static double fused(const scale *s, double x) {
    const double slope = in_precision(s, s->bins / span(s));
    return in_precision(s, fma(x, slope, in_precision(s, -s->min * slope)));
}

/* The edges are laid out first, and the sample is looked up among them. */
static double search_edges(const scale *s, double x) {
    const double width = in_precision(s, span(s) / s->bins);
    int64_t low = 0, high = (int64_t)s->bins;
    while (high - low > 1) {
        const int64_t middle = (low + high) / 2;
        const double edge = in_precision(s, s->min + in_precision(s, (double)middle * width));
        *(edge <= x ? &low : &high) = middle;
    }
    return (double)low;
}

static int64_t by_product(const struct job *job, number x) {
    return bin_by(multiply_first, job, x);
}
static int64_t by_width(const struct job *job, number x) { return bin_by(divide_by_width, job, x); }
static int64_t by_reciprocal(const struct job *job, number x) { return bin_by(reciprocal, job, x); }
static int64_t by_fma(const struct job *job, number x) { return bin_by(fused, job, x); }
static int64_t by_search(const struct job *job, number x) { return bin_by(search_edges, job, x); }

const struct kind binning_kinds[] = {
    {"bin_by_product", "histogram", .hooks.bin = by_product},
    {"bin_by_width", "histogram", .hooks.bin = by_width},
    {"bin_by_reciprocal", "histogram", .hooks.bin = by_reciprocal},
    {"bin_by_fma", "histogram", .hooks.bin = by_fma},
    {"bin_by_search", "histogram", .hooks.bin = by_search},
    {0},
};
