#include "fold.h"

#include "vectors.h"

#include <math.h>

/* Independent results per work-item. A pack of lines is that already. */
enum { GENERIC_WAYS = 2, SPECIALIZED_WAYS = 4 };

static const i64 combines[] = {
    [SEAM_SUM] = COMBINE_SUM,   [SEAM_PRODUCT] = COMBINE_PRODUCT,
    [SEAM_MIN] = COMBINE_MIN,   [SEAM_MAX] = COMBINE_MAX,
    [SEAM_COUNT] = COMBINE_SUM, [SEAM_ALL] = COMBINE_MIN,
    [SEAM_ANY] = COMBINE_MAX,   [SEAM_LAST_NONZERO] = COMBINE_LAST_NONZERO,
};

static void set_integers(fold_params *p, seam_fold how, format output) {
    const u64 largest = output.sign != 0 ? output.sign - 1 : UINT64_MAX;
    if (how.combine == SEAM_PRODUCT || how.combine == SEAM_ALL) p->identity = 1;
    if (how.combine == SEAM_MIN) p->identity = largest;
    if (how.combine == SEAM_MAX) p->identity = ~largest;
    p->seed = p->identity;
    if (how.has_init) p->seed = how.init < 0 ? (u64)(i64)how.init : (u64)how.init;
    p->empty = p->seed;
}

static void set_reals(fold_params *p, seam_fold how, format output) {
    double identity = how.combine == SEAM_PRODUCT ? 1 : 0;
    if (how.combine == SEAM_MIN) identity = INFINITY;
    if (how.combine == SEAM_MAX) identity = -INFINITY;
    /* Where every number beats a NaN, NaN is the identity, and only no elements give the other. */
    p->nan_loses = how.nan == SEAM_NAN_SKIP_UNLESS_ALL;
    p->identity = real_bits(output, p->nan_loses ? NAN : identity);
    p->seed = how.has_init ? real_bits(output, how.init) : p->identity;
    p->empty = real_bits(output, how.has_init ? how.init : identity);
    p->replaces_nan = how.nan == SEAM_NAN_SKIP || how.nan == SEAM_NAN_REPLACE;
    p->nan_value = how.nan == SEAM_NAN_REPLACE ? real_bits(output, how.nan_value) : p->identity;
}

static int ways_for(const task *t, bool integer) {
    if (t->pack > 1) return 1;
    if (!t->specialized) return integer ? 1 : GENERIC_WAYS;
    return SPECIALIZED_WAYS;
}

void begin_fold_over(task *t, fold *f, const char *source, seam_fold how, const DLTensor *input,
                     const DLTensor *output, i64 length) {
    if (seam_type_of(output) != seam_fold_type(how.combine, seam_type_of(input))) {
        decline(t, "only the default accumulator type is offered");
    }
    use_program(t, source, seam_element_count(input), &f->params, sizeof f->params);
    t->input = lines_along(input, how.axis);
    t->output = lines_along(output, how.axis);

    const format result = t->output.view.format;
    const bool integer = result.infinity == 0;
    f->params = (fold_params){.combine = combines[how.combine],
                              .truth = how.combine == SEAM_COUNT || how.combine == SEAM_ALL ||
                                       how.combine == SEAM_ANY,
                              .exclusive = how.exclusive};
    i64 word_bytes = greatest(t->input.view.format.size, result.size);
    if (integer) {
        /* One generic program serves all integers. */
        if (!t->specialized && !t->vectorized) word_bytes = 8;
        set_integers(&f->params, how, result);
    } else {
        word_bytes = greatest(word_bytes, 4);
        use_reals(t, result);
        set_reals(&f->params, how, result);
    }

    if (result.parts == 2) t->vectorized = false;
    grid_request request = request_along(input, how.axis);
    request.length = length;
    plan_vectors(t, request, word_bytes, MIN_VECTOR_WIDTH); /* a byte of head bits */
    f->acc_bytes = t->word_bytes * result.parts * width_of(t);
    f->pair_bytes = 2 * greatest(f->acc_bytes, 8);
    define(t, "ACC_BYTES", "%d", (int)f->acc_bytes);
    t->ways = ways_for(t, integer);
    PIN(t, f->params, combine);
    PIN(t, f->params, truth);
    PIN(t, f->params, replaces_nan);
    PIN(t, f->params, nan_loses);
    PIN(t, f->params, exclusive);
    PIN(t, f->params, identity);
    if (!how.has_init) PIN(t, f->params, seed);
}

void begin_fold(task *t, fold *f, const char *source, seam_fold how, const DLTensor *input,
                const DLTensor *output) {
    begin_fold_over(t, f, source, how, input, output, input->shape[how.axis]);
}

void launch_scan(task *t, const fold *f, i64 partial_bytes) {
    if (t->grid.length == 0) return;
    reserve_totals(t, t->grid.chunks > 1 ? t->grid.chunks : 0, partial_bytes);
    launch_scan_of_totals(t, spine_bytes(t));
    if (t->grid.span == 1) {
        launch(t, "sweep_lines", 0);
    } else {
        launch(t, "sweep_tiles",
               spine_bytes(t) + t->grid.lanes * TILE_PITCH(t->grid) * f->acc_bytes);
    }
}
