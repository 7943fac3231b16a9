/* From a case to its inputs. Released ids depend on every value that is made here. */
#ifndef SEAM_CASES_GENERATE_GENERATE_H
#define SEAM_CASES_GENERATE_GENERATE_H

#include "harness/cases/experiment.h"

/* Independent streams of one case's seed. */
typedef enum stream {
    STREAM_FILL,
    STREAM_MARK,
    STREAM_PATTERN,
    STREAM_LAYOUT,
    STREAM_CHOICE
} stream;

static inline uint64_t case_stream(const test_case *test, stream which) {
    return random_at((uint64_t)test->settings[SET_SEED], which);
}

/* The same for one input of an operation that declares its values. */
static inline uint64_t input_stream(const test_case *test, int input, stream which) {
    return random_at(case_stream(test, which), (uint64_t)input);
}

/* Each fills the inputs of its kind, which have been allocated; the exact ones come second.
 * False if there is no memory for that. */
bool exact_generate(const test_case *test, const tensor *inputs);
bool declared_generate(const test_case *test, const tensor *inputs);

/* Why one of an input's settings cannot have its value, or NULL. */
const char *exact_why_invalid(const test_case *test, setting which);
const char *declared_why_invalid(const test_case *test, setting which);

/* The first pattern of an exact operation, as it is at this position. */
static inline int64_t case_pattern_at(const test_case *test, int64_t position) {
    const int64_t split = test->settings[SET_SPLIT];
    return test->settings[split && position >= split ? SET_THEN_PATTERN : SET_PATTERN];
}

/* The position that `at` names, which is at most the last. */
static inline int64_t case_at(const test_case *test) {
    return MAX(MIN(test->settings[SET_AT], case_length(test) - 1), 0);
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

walk walk_start(const test_case *test, int input);

static inline void walk_step(walk *along) {
    if (++along->within < along->inner) return;
    along->within = 0;
    if (++along->position == along->length) along->position = 0;
}

/* Copies `second` over `first`, from the position of the input's `split` on. */
void splice_regimes(const test_case *test, int input, const tensor *first, const tensor *second);

/* Calls `plant` with each element that the input's `where` and `at` pick. */
void for_each_marked(const test_case *test, int input, uint64_t seed,
                     void (*plant)(const void *context, int64_t index), const void *context);

/* What fill=distant multiplies small integers by: very large or very small, as the seed has it. */
double distant_scale(const test_case *test);

void fill_tensor(const test_case *test, const tensor *main);
void mark_tensor(const test_case *test, const tensor *main);

/* Plants the main input's mark on one element, counted in row-major order. */
void mark_element_at(const test_case *test, const tensor *main, int64_t index);

/* A NaN of random sign and payload. */
uint64_t random_nan(seam_type type, uint64_t bits, bool may_signal);

/* The call that `state` puts first: other data, more or less of it, or a sibling. False if none is
 * legal.
 */
bool make_first(const test_case *test, test_case *first);

placement place_input(const test_case *test, int input);

/* The axis whose stride a far layout stretches, or -1 if none is fit for that. */
int far_axis(const test_case *test, int input);

/* The axis along which the input's stride is 0, or -1. */
int broadcast_axis(const test_case *test, int input);

/* Copies the last slice over the others, along the axis on which `input` has a stride of 0. */
void broadcast_input(const test_case *test, int input, const tensor *elements);

/* How far the positive terms of a sum may add up, and the negative ones, with no overflow and no
 * rounding in any order. Infinite if the sum wraps. */
double sum_budget(const test_case *test);

#endif
