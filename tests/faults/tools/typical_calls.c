#include "typical.h"

#include <stdlib.h>

enum { MEAN_RUN = 16, TOP = 5, BATCHES = 2, HEADS = 4, HEAD_WIDTH = 64 };

static DLTensor of_shape(test *t, seam_type type, int rank, const int64_t *shape) {
    int64_t *extents = t->extents[t->call.input_count + t->call.output_count];
    int64_t *strides = extents + SEAM_MAX_RANK, count = 1;
    for (int axis = rank - 1; axis >= 0; axis--) {
        strides[axis] = count;
        count *= extents[axis] = shape[axis];
    }
    return (DLTensor){.data = calloc(count + SLACK_BYTES, seam_type_size(type)),
                      .ndim = rank,
                      .dtype = seam_type_info(type)->dtype,
                      .shape = extents,
                      .strides = strides};
}

static DLTensor dense(test *t, seam_type type, int64_t rows, int64_t columns) {
    return of_shape(t, type, columns > 0 ? 2 : 1, (int64_t[]){rows, columns});
}

static line add_input(test *t, seam_type type, int64_t rows, int64_t columns) {
    t->inputs[t->call.input_count] = dense(t, type, rows, columns);
    return elements(&t->inputs[t->call.input_count++]);
}

static void add_output(test *t, seam_type type, int64_t rows, int64_t columns) {
    t->outputs[t->call.output_count] = dense(t, type, rows, columns);
    t->call.output_count++;
}

/* Uniform in [-1, 1), or in [-100, 100) for integers, or from 0 if they are unsigned. */
static line randomized(line l) {
    for (int64_t i = 0; i < l.length; i++) {
        const double x = l.type == SEAM_U8 ? drand48() : 2 * drand48() - 1;
        put(l, i, from_double(l.type, seam_is_integer(l.type) ? floor(x * INTEGER_RANGE) : x));
    }
    return l;
}

static line add_values(test *t, const trial *c) {
    return randomized(add_input(t, c->type, c->shape[0], c->shape[1]));
}

static void add_param(test *t, seam_param param) { t->params[t->call.param_count++] = param; }

static void add_keys(test *t, const trial *c) {
    const line l = add_input(t, SEAM_I32, c->shape[c->axis], 0);
    for (int64_t i = 0, key = 0; i < l.length; i++) {
        key += lrand48() % MEAN_RUN == 0;
        put(l, i, whole(key));
    }
}

static void add_resized(test *t, const trial *c, seam_type type, int64_t extent) {
    add_output(t, type, c->axis == 0 ? extent : c->shape[0], c->axis == 1 ? extent : c->shape[1]);
}

static bool is_plain(const trial *c) { return c->combine == SEAM_SUM && c->axis == 0; }
static seam_type folded(const trial *c) { return seam_fold_type(c->combine, c->type); }

bool lay_out_reduce(test *t, const trial *c) {
    add_values(t, c);
    add_resized(t, c, folded(c), 1);
    return true;
}

bool lay_out_arg_reduce(test *t, const trial *c) {
    if (c->combine != SEAM_MIN && c->combine != SEAM_MAX) return false;
    lay_out_reduce(t, c);
    add_resized(t, c, SEAM_I64, 1);
    return true;
}

bool lay_out_scan(test *t, const trial *c) {
    if (c->combine > SEAM_MAX) return false;
    add_values(t, c);
    add_output(t, folded(c), c->shape[0], c->shape[1]);
    return true;
}

bool lay_out_scan_by_key(test *t, const trial *c) {
    add_keys(t, c);
    return lay_out_scan(t, c);
}

bool lay_out_reduce_by_key(test *t, const trial *c) {
    add_keys(t, c);
    add_values(t, c);
    add_output(t, SEAM_I32, c->shape[c->axis], 0);
    add_output(t, folded(c), c->shape[0], c->shape[1]);
    add_output(t, SEAM_I64, 1, 0);
    return true;
}

bool lay_out_gradient(test *t, const trial *c) {
    if (!is_plain(c) || c->shape[1] == 0 || c->type < SEAM_F32) return false;
    add_values(t, c);
    for (int k = 0; k < 2; k++) add_output(t, c->type, c->shape[0], c->shape[1]);
    return true;
}

bool lay_out_histogram(test *t, const trial *c) {
    if (!is_plain(c)) return false;
    add_values(t, c);
    add_output(t, SEAM_U32, BINS, 0);
    return true;
}

/* A tensor with its copy, or (in the trials for `product`) with another random one. */
static bool add_pair(test *t, const trial *c) {
    if (c->combine > SEAM_PRODUCT || c->axis != 0) return false;
    const line first = add_values(t, c), second = add_values(t, c);
    if (c->combine == SEAM_SUM) memcpy(second.at, first.at, first.length * first.step);
    return true;
}

bool lay_out_equal(test *t, const trial *c) {
    add_output(t, SEAM_U8, 1, 0);
    return add_pair(t, c);
}

bool lay_out_hash(test *t, const trial *c) {
    add_output(t, SEAM_U64, 2, 0);
    return add_pair(t, c);
}

bool lay_out_select(test *t, const trial *c) {
    if (!is_plain(c) || c->shape[1] != 0) return false;
    add_values(t, c);
    const line flags = add_input(t, SEAM_U8, c->shape[0], 0);
    for (int64_t i = 0; i < flags.length; i++) put(flags, i, whole(lrand48() % 2));
    add_output(t, c->type, c->shape[0], 0);
    add_output(t, SEAM_I64, 1, 0);
    return true;
}

bool lay_out_sort(test *t, const trial *c) {
    if (!is_plain(c)) return false;
    add_values(t, c);
    const line positions = add_input(t, SEAM_I32, c->shape[0], c->shape[1]);
    for (int64_t i = 0; i < positions.length; i++) put(positions, i, whole(i));
    add_output(t, c->type, c->shape[0], c->shape[1]);
    add_output(t, SEAM_I32, c->shape[0], c->shape[1]);
    return true;
}

bool lay_out_transpose(test *t, const trial *c) {
    if (!is_plain(c) || c->shape[1] == 0) return false;
    add_param(t, (seam_param){"second", "", 1, 0});
    add_values(t, c);
    add_output(t, c->type, c->shape[1], c->shape[0]);
    return true;
}

/* Values, as many random indices as their axis is long, and an output of their shape. */
static void add_indexed(test *t, const trial *c) {
    add_param(t, (seam_param){"form", "take", 0, 0});
    add_values(t, c);
    const line indices = add_input(t, SEAM_I64, c->shape[c->axis], 0);
    for (int64_t i = 0; i < indices.length; i++) put(indices, i, whole(lrand48() % indices.length));
    add_output(t, c->type, c->shape[0], c->shape[1]);
}

bool lay_out_gather(test *t, const trial *c) {
    if (c->combine != SEAM_SUM) return false;
    add_indexed(t, c);
    return true;
}

/* The trials for `product` stand for `set`. */
bool lay_out_scatter(test *t, const trial *c) {
    if (c->combine > SEAM_MAX) return false;
    if (c->combine == SEAM_PRODUCT) add_param(t, (seam_param){"combine", "set", 0, 0});
    add_indexed(t, c);
    add_values(t, c);
    return true;
}

bool lay_out_top_k(test *t, const trial *c) {
    if (c->combine != SEAM_MIN && c->combine != SEAM_MAX) return false;
    add_param(t, (seam_param){"sorted", "", 1, 0});
    add_values(t, c);
    add_resized(t, c, c->type, TOP);
    add_resized(t, c, SEAM_I64, TOP);
    return true;
}

/* Segments of random lengths, none of them empty, from 0 to the end. */
bool lay_out_segmented_reduce(test *t, const trial *c) {
    const int64_t length = c->shape[c->axis], count = length / MEAN_RUN + 1;
    add_values(t, c);
    const line offsets = add_input(t, SEAM_I32, count + 1, 0);
    for (int64_t s = 1; s < count; s++) {
        put(offsets, s, whole(s * length / count + lrand48() % (length / count)));
    }
    put(offsets, count, whole(length));
    add_resized(t, c, folded(c), count);
    return true;
}

/* For the operations on floats, the trials for `product` stand for the other value of an option. */
static bool is_for_floats(const trial *c) {
    return is_floating(c->type) && c->combine <= SEAM_PRODUCT;
}

bool lay_out_softmax(test *t, const trial *c) {
    if (!is_for_floats(c)) return false;
    add_param(t, (seam_param){"log", "", c->combine == SEAM_PRODUCT, 0});
    add_values(t, c);
    add_output(t, c->type, c->shape[0], c->shape[1]);
    return true;
}

bool lay_out_normalize(test *t, const trial *c) {
    if (!is_for_floats(c) || c->axis != (c->shape[1] > 0)) return false;
    add_param(t, (seam_param){"kind", c->combine == SEAM_SUM ? "layer" : "rms", 0, 0});
    add_param(t, (seam_param){"eps", "", 0, 1e-5});
    add_values(t, c);
    for (int k = 0; k < 2; k++) randomized(add_input(t, c->type, c->shape[c->axis], 0));
    add_output(t, c->type, c->shape[0], c->shape[1]);
    return true;
}

bool lay_out_matmul(test *t, const trial *c) {
    if (!is_plain(c) || c->shape[1] == 0 || c->type == SEAM_I32) return false;
    const seam_type type = c->type == SEAM_U8 ? SEAM_I8 : c->type;
    randomized(add_input(t, type, c->shape[0], c->shape[1]));
    randomized(add_input(t, type, c->shape[1], c->shape[1]));
    add_output(t, type == SEAM_I8 ? SEAM_I32 : type, c->shape[0], c->shape[1]);
    return true;
}

/* A matrix's extents are the numbers of queries and of keys. */
bool lay_out_attention(test *t, const trial *c) {
    if (!is_for_floats(c) || c->shape[1] == 0 || c->axis != 0) return false;
    add_param(t, (seam_param){"causal", c->combine == SEAM_SUM ? "none" : "top_left", 0, 0});
    for (int k = 0; k < 3; k++, t->call.input_count++) {
        const int64_t shape[] = {BATCHES, HEADS, c->shape[k > 0], HEAD_WIDTH};
        t->inputs[k] = of_shape(t, c->type, 4, shape);
        randomized(elements(&t->inputs[k]));
    }
    t->outputs[0] = of_shape(t, c->type, 4, t->inputs[0].shape);
    t->call.output_count++;
    return true;
}
