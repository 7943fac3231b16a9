/* What softmax and normalize share: two statistics of each line are measured, and each element is
 * then rescaled by those of its line.
 *
 * Lines that fit in a block are read once, and stay in the cache between the two steps. A longer
 * line is measured block by block and read again. If there are too few lines to go round, each
 * thread measures a stretch of one, and they pool their statistics. */
#ifndef OPENMP_RESCALING_H
#define OPENMP_RESCALING_H

#include "blocks/lookahead.h"

#include <seam/tensor.h>

enum { MAX_OPERANDS = 2 };

/* Some rows of some lines, as f32 or f64, in groups of vectors. A group is one line if the block is
 * lengthwise, and otherwise as many lines side by side as a vector has lanes. */
typedef struct block {
    const char *from; /* these three have one layout, and any two may be the same */
    char *work;       /* never the input or the output */
    char *to;
    bool stream;
    int64_t groups;
    int64_t group_step; /* in bytes */
    int64_t vectors;    /* in each group */
    int64_t vector_step;
    int64_t rows;
    bool lengthwise;
    bool whole; /* it holds all of its lines, and goes straight from one step to the other */
    const void *operands[MAX_OPERANDS]; /* an element for each row, or NULL */
    lookahead ahead;
} block;

/* In doubles, so that pooling many blocks loses nothing. */
typedef struct statistics {
    double center[BLOCK_LINES];
    double spread[BLOCK_LINES];
} statistics;

typedef struct rescaling rescaling;

typedef struct block_kernels {
    void (*measure)(const rescaling *op, const block *part, statistics *measured);
    void (*rescale)(const rescaling *op, const block *part, const statistics *finished);
} block_kernels;

struct rescaling {
    block_kernels f32;
    block_kernels f64;
    /* Adds one line's statistics over `rows` more rows to those over `before` rows. */
    void (*pool)(double *center, double *spread, int64_t before, double more_center,
                 double more_spread, int64_t rows);
    /* Turns each spread of whole lines into what `rescale` works with. */
    void (*finish)(const rescaling *op, double *spread, int64_t width, int64_t length);
    int axis;
    bool is_log;
    bool is_centered;
    double eps;
};

/* The call's inputs after the first are the operands. */
void rescale_lines(const rescaling *op, const seam_call *call, const launch *how)
    PER_LEVEL(rescale_lines);

size_t rescaling_scratch_size(int axis, const seam_call *call, const launch *how)
    PER_LEVEL(rescaling_scratch_size);

#endif
