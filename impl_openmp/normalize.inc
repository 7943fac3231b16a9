/* normalize's kernels for one type. Define what blocks/rescaling.inc needs. */

#include "blocks/rescaling.inc"

/* The distances from a rounded mean do not sum to 0. What they do sum to corrects both the mean and
 * the squares, so that a constant row has no spread. */
static void NAMED(measure)(const rescaling *op, const block *part, statistics *measured) {
    const block b = *part;
    const int64_t width = b.lengthwise ? b.groups : b.groups * LANES;
    const double share = 1 / (double)b.rows;
    double excess[BLOCK_LINES];
    for (int64_t group = 0; group < b.groups; group++) {
        const VECTOR zero = {0};
        const VECTOR sum = op->is_centered ? NAMED(fold_group)(&b, group, zero, NAMED(add)) : zero;
        NAMED(put)(&b, measured->center, group, sum * (REAL)share);
    }
    prefetcher ahead = spread_over(b.whole ? (lookahead){0} : b.ahead, b.groups * (b.vectors / 2));
    for (int64_t group = 0; group < b.groups; group++) {
        const VECTOR mean = NAMED(get)(&b, measured->center, group);
        VECTOR sums[2] = {{0}};
        VECTOR squares[2] = {{0}};
        NAMED(pad)(&b, group, mean);
        if (b.vectors % 2 != 0) {
            sums[0] = NAMED(load)(&b, b.from, group, b.vectors - 1) - mean;
            squares[0] = sums[0] * sums[0];
        }
        for (int64_t i = 0; i + 2 <= b.vectors; i += 2) {
            prefetch_first(&ahead);
#pragma GCC unroll 2
            for (int k = 0; k < 2; k++) {
                const VECTOR distance = NAMED(load)(&b, b.from, group, i + k) - mean;
                sums[k] += distance;
                squares[k] += distance * distance;
            }
        }
        NAMED(put)(&b, excess, group, NAMED(over_line)(&b, sums[0] + sums[1], NAMED(add)));
        NAMED(put)
        (&b, measured->spread, group, NAMED(over_line)(&b, squares[0] + squares[1], NAMED(add)));
    }
    if (!op->is_centered) return;
#pragma omp simd
    for (int64_t line = 0; line < width; line++) {
        const double spread = measured->spread[line] - excess[line] * excess[line] * share;
        measured->center[line] += excess[line] * share;
        measured->spread[line] = spread < 0 ? 0 : spread;
    }
}

SPECIALISED VECTOR NAMED(operand)(const block *b, int which, int64_t index, bool lengthwise) {
    const REAL *elements = b->operands[which];
    return lengthwise ? (VECTOR)load_raw(elements + index * LANES) : NAMED(splat)(elements[index]);
}

/* `residues` has what each center loses when it is rounded to the type. */
SPECIALISED void NAMED(rescale_as)(block b, const statistics *finished, const double *residues,
                                   bool lengthwise, bool has_bias) {
    prefetcher ahead = spread_over(b.ahead, b.groups * b.vectors);
    for (int64_t group = 0; group < b.groups; group++) {
        const VECTOR center = NAMED(get)(&b, finished->center, group);
        const VECTOR by = NAMED(get)(&b, finished->spread, group);
        const VECTOR residue = NAMED(get)(&b, residues, group) * by;
#pragma GCC unroll 2
        for (int64_t i = 0; i < b.vectors; i++) {
            const VECTOR normal = (NAMED(load)(&b, b.from, group, i) - center) * by - residue;
            const VECTOR weighted = normal * NAMED(operand)(&b, WEIGHT, i, lengthwise);
            prefetch_first(&ahead);
            NAMED(emit)
            (&b, group, i,
             has_bias ? weighted + NAMED(operand)(&b, BIAS, i, lengthwise) : weighted);
        }
    }
}

static void NAMED(rescale)(const rescaling *op, const block *b, const statistics *finished) {
    const int64_t width = b->lengthwise ? b->groups : b->groups * LANES;
    const bool has_bias = b->operands[BIAS] != NULL;
    double residues[BLOCK_LINES];
    (void)op;
#pragma omp simd
    for (int64_t line = 0; line < width; line++) {
        residues[line] = finished->center[line] - (REAL)finished->center[line];
    }
    if (!b->lengthwise) {
        NAMED(rescale_as)(*b, finished, residues, false, has_bias);
    } else if (has_bias) {
        NAMED(rescale_as)(*b, finished, residues, true, true);
    } else {
        NAMED(rescale_as)(*b, finished, residues, true, false);
    }
}

#undef MASK
#undef VECTOR
#undef LANES
#undef WORD
#undef REAL
#undef SUFFIX
