/* From a case to its inputs. Released ids depend on every value that is made here. */
#ifndef SEAM_CONFORMANCE_GENERATE_H
#define SEAM_CONFORMANCE_GENERATE_H

#include "conformance/examiner.h"

/* Independent streams of one case's seed. */
typedef enum stream {
    STREAM_FILL,
    STREAM_MARK,
    STREAM_PATTERN,
    STREAM_LAYOUT,
    STREAM_CHOICE
} stream;

static inline uint64_t case_stream(const test_case *of, stream which) {
    return random_at((uint64_t)of->settings[SET_SEED], which);
}

/* The position that `at` names, which is at most the last. */
static inline int64_t case_at(const test_case *of) {
    return MAX(MIN(of->settings[SET_AT], case_length(of) - 1), 0);
}

/* For a type that is not complex. */
static inline uint64_t bits_of_number(seam_type type, number x) {
    uint64_t cell = 0;
    number_store(type, &cell, x);
    return bits_load(type, &cell);
}

/* Integers wrap. */
static inline uint64_t bits_of(seam_type type, double value) {
    return bits_of_number(type, number_from_real(type, value));
}

static inline uint64_t sign_bit(seam_type type) { return UINT64_C(1) << (type_bits(type) - 1); }

/* Counts positions along the case's axis while the elements go by in row-major order. */
typedef struct walk {
    int64_t position, length, inner, within;
} walk;

walk walk_start(const test_case *of);

static inline void walk_step(walk *of) {
    if (++of->within < of->inner) return;
    of->within = 0;
    if (++of->position == of->length) of->position = 0;
}

/* What fill=distant multiplies small integers by: very large or very small, as the seed has it. */
double distant_scale(const test_case *of);

void fill_tensor(const test_case *of, const tensor *main);
void mark_tensor(const test_case *of, const tensor *main);

/* A NaN of random sign and payload. */
uint64_t random_nan(seam_type type, uint64_t bits, bool may_signal);

/* The call that `state` puts first: other data, more or less of it, or a sibling. False if none is
 * legal.
 */
bool make_first(const test_case *of, test_case *first);

placement place_input(const test_case *of, int input);

/* The axis along which the input's stride is 0, or -1. */
int broadcast_axis(const test_case *of, int input);

/* Copies the last slice over the others, along the axis on which `input` has a stride of 0. */
void broadcast_input(const test_case *of, int input, const tensor *elements);

/* How far the positive terms of a sum may add up, and the negative ones, with no overflow and no
 * rounding in any order. Infinite if the sum wraps. */
double sum_budget(const test_case *of);

/* Replaces by the identity each element that could make its sum or product overflow, underflow or
 * round. `keys` is NULL unless runs are combined on their own. */
void tame_fold(const test_case *of, const tensor *values, const tensor *keys);

#endif
