#include "exact_bins.h"
#include "vectors.h"

#include <math.h>

extern const char histogram_source[];

enum {
    BYTE_VALUES = 256,
    MAX_COPIES = 4,
    FAST_LOCAL_BYTES = 16384 /* beyond this, more copies cost cache or resident work-groups */
};

static real_bins real_bins_for(format element, double min, double max, i64 bins) {
    const i64 exponent = greatest(-126, least(ilogb(fmax(fabs(min), fabs(max))), 126));
    const double shrink = ldexp(1, (int)-exponent);
    return (real_bins){real_bits(element, min), real_bits(element, max), real_bits(element, shrink),
                       real_bits(element, (double)bins / ((max - min) * shrink))};
}

static void choose_bins(task *t, const seam_call *call, histogram_params *params) {
    const format element = format_of(&call->inputs[0]);
    const double min = seam_real(call, "min"), max = seam_real(call, "max");
    if (!isfinite(min) || !isfinite(max) || (float)min != min || (float)max != max || min >= max) {
        decline(t, "the limits must be finite, in order and exact in f32");
    } else if (element.infinity != 0) {
        use_reals(t, element);
        params->real = real_bins_for(element, min, max, params->bins);
    } else if (builds(t)) {
        set_exact_bins(params, element, (float)min, (float)max);
        PIN(t, *params, integer.fraction_words);
    }
}

void run_histogram(task *t, const seam_call *call) {
    const DLTensor *input = &call->inputs[0], *counts = &call->outputs[0];
    const int batch_axes = counts->ndim - 1;
    histogram_params params = {.samples = layout_of(input, batch_axes, input->ndim, -1),
                               .bins = seam_int(call, "bins"),
                               .clamps = seam_is(call, "outside", "clamp"),
                               .open = seam_is(call, "upper", "open"),
                               .copies = MAX_COPIES};
    const i64 count = seam_element_count(input), batches = seam_line_count(counts, batch_axes);
    use_program(t, histogram_source, count, &params, sizeof params);
    choose_bins(t, call, &params);
    clear_output(t, counts);
    if (count == 0) return;

    t->input = each_element(input);
    t->input.view.lines = layout_of(input, 0, batch_axes, -1);
    t->output = lines_along(counts, batch_axes);
    /* The entry after the last bin takes the samples that are not counted. */
    params.entries = t->input.view.format.size == 1 ? BYTE_VALUES : params.bins + 1;
    const i64 copy_size = params.entries * (i64)sizeof(uint32_t), samples = count / batches;
    const i64 fast_bytes = least(FAST_LOCAL_BYTES, t->tuning.local_bytes / 2);
    while (params.copies > 1 && params.copies * copy_size > fast_bytes) params.copies /= 2;
    const bool locally = samples >= params.entries && copy_size <= t->tuning.local_bytes / 2 &&
                         (batches == 1 || samples >= t->tuning.work_group);
    if (locally) t->tuning.min_chunk = greatest(t->tuning.min_chunk, params.entries);
    const grid_request request = {.lines = batches, .length = samples, .one_line = locally};
    const format element = t->input.view.format;
    if (t->vectorized && locally && element.infinity != 0 && params.samples.inner_axes == 0) {
        t->input.view.step = params.samples.outer_stride;
        plan_vectors(t, request, greatest(element.size, 4), MIN_VECTOR_WIDTH);
    } else {
        t->grid = make_grid(&t->tuning, request);
    }

    PIN(t, params, clamps);
    PIN(t, params, open);
    PIN(t, params, copies);
    PIN(t, params, samples.inner_axes);
    if (params.samples.outer_stride == 1) PIN(t, params, samples.outer_stride);
    launch(t, locally ? "count_locally" : "count_globally",
           locally ? params.copies * copy_size : 0);
}
