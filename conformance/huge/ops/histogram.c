/* Three bins are filled, from the band's height up: with about two thirds of the samples, with the
 * rest but one, and with the last. */
#include "conformance/huge/closed_form.h"

enum { FILLED_BINS = 3 };

static int64_t samples_before(const site *at, int64_t bin) {
    const int64_t ends[] = {0, (at->length - 1) / 3 * 2, at->length - 1, at->length};
    return ends[bin];
}

static stretch samples(const site *at) {
    int64_t bin = 0;
    while (at->k >= samples_before(at, bin + 1)) bin++;
    return level(band_height(at->band) + bin, samples_before(at, bin + 1));
}

static stretch counts(const site *at) {
    const int64_t bin = at->k - band_height(at->band);
    if (bin < 0) return level(0, band_height(at->band));
    if (bin >= FILLED_BINS) return constant(0);
    return level(samples_before(at, bin + 1) - samples_before(at, bin), at->k + 1);
}

#define BYTE_BINS "/bins=256,min=0,max=256,outside=drop,upper=open"

static const char *const ids[] = {
    "histogram/u8/" PAST_2_25 BYTE_BINS, "histogram/u8/" PAST_2_31 BYTE_BINS,
    "histogram/u8/" SQUARE BYTE_BINS,    "histogram/u8/70001x1x61441" BYTE_BINS,
    "histogram/f16/" SQUARE BYTE_BINS,   NULL,
};

const closed_form closed_form_histogram = {ids, .inputs = {samples}, .outputs = {counts},
                                           .line_axes = 2, .most_length = INT64_C(3) << 31};
