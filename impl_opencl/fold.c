#include "fold.h"

#include <math.h>

/* Independent results per work-item. A CPU's compiler splits integer folds by itself, but may not
 * reorder floating-point ones. */
enum { GENERIC_WAYS = 2, GPU_WAYS = 4, CPU_VECTOR_BYTES = 128 };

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
}

static void set_reals(fold_params *p, seam_fold how, format output, i64 length) {
    double identity = how.combine == SEAM_PRODUCT ? 1 : 0;
    if (how.combine == SEAM_MIN) identity = INFINITY;
    if (how.combine == SEAM_MAX) identity = -INFINITY;
    /* Where every number beats a NaN, NaN is the identity, and only an empty line has the other. */
    p->nan_loses = how.nan == SEAM_NAN_SKIP_UNLESS_ALL && length > 0;
    p->identity = real_bits(output, p->nan_loses ? NAN : identity);
    p->seed = how.has_init ? real_bits(output, how.init) : p->identity;
    p->replaces_nan = how.nan == SEAM_NAN_SKIP || how.nan == SEAM_NAN_REPLACE;
    p->nan_value = how.nan == SEAM_NAN_REPLACE ? real_bits(output, how.nan_value) : p->identity;
}

static int ways_for(const task *t, const fold *f, bool integer) {
    if (!t->specialized) return integer ? 1 : GENERIC_WAYS;
    if (!t->tuning.for_cpu) return GPU_WAYS;
    return integer || t->grid.lanes > 1 ? 1 : (int)(CPU_VECTOR_BYTES / f->acc_bytes);
}

/* See kernels/blocks/vector.cl. */
static void use_vectors(task *t, const fold *f, bool integer) {
    const view out = t->output.view;
    if (!t->specialized || !t->tuning.for_cpu || f->params.combine != COMBINE_SUM) return;
    if (out.format.parts != 1 || out.step != 1) return;
    const bool wide = f->acc_bytes == 8;
    define(t, "VECTOR", "%s8", integer ? (wide ? "ulong" : "uint") : (wide ? "double" : "float"));
    define(t, "MASK", "%s8", wide ? "long" : "int");
}

void begin_fold(task *t, fold *f, const char *source, seam_fold how, const DLTensor *input,
                const DLTensor *output) {
    if (seam_type_of(output) != seam_fold_type(how.combine, seam_type_of(input))) {
        decline(t, "only the default accumulator type is offered");
    }
    use_program(t, source, seam_element_count(input), &f->params, sizeof f->params);
    t->grid = make_grid(&t->tuning, request_along(input, how.axis));
    t->input = lines_along(input, how.axis);
    t->output = lines_along(output, how.axis);

    const format result = t->output.view.format;
    const bool integer = result.infinity == 0;
    f->params = (fold_params){.combine = combines[how.combine],
                              .truth = how.combine == SEAM_COUNT || how.combine == SEAM_ALL ||
                                       how.combine == SEAM_ANY,
                              .exclusive = how.exclusive};
    f->acc_bytes = greatest(result.size, 4) * result.parts;
    if (integer) {
        /* One generic program serves all integers. */
        if (!t->specialized) f->acc_bytes = 8;
        define(t, "INTEGER", "%s", f->acc_bytes == 8 ? "ulong" : "uint");
        set_integers(&f->params, how, result);
    } else {
        use_reals(t, result);
        set_reals(&f->params, how, result, t->grid.length);
    }
    define(t, "ACC_BYTES", "%d", (int)f->acc_bytes);
    f->pair_bytes = 2 * greatest(f->acc_bytes, 8);
    t->ways = ways_for(t, f, integer);
    use_vectors(t, f, integer);
    PIN(t, f->params, combine);
    PIN(t, f->params, truth);
    PIN(t, f->params, replaces_nan);
    PIN(t, f->params, nan_loses);
    PIN(t, f->params, exclusive);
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
