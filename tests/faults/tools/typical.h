/* The calls that the typical test makes. */
#ifndef FAULTS_TYPICAL_H
#define FAULTS_TYPICAL_H

#include "../model/model.h"

enum { MOST_TENSORS = 3, MOST_PARAMS = 10, SLACK_BYTES = 256, BINS = 256, INTEGER_RANGE = 100 };

typedef struct trial {
    seam_type type;
    seam_combine combine;
    int axis;
    int64_t shape[2]; /* a vector if shape[1] is 0 */
} trial;

/* A call, and everything that it points to. */
typedef struct test {
    seam_call call;
    DLTensor inputs[MOST_TENSORS], outputs[MOST_TENSORS];
    int64_t extents[2 * MOST_TENSORS][2 * SEAM_MAX_RANK]; /* the shape, then the strides */
    seam_param params[MOST_PARAMS]; /* of two with one name, the first counts */
} test;

static inline line elements(const DLTensor *tensor) {
    return (line){tensor->data, tensor->dtype.bits / 8, seam_element_count(tensor),
                  seam_type_of(tensor)};
}

/* Each lays out its operation's call, or returns false if the trial does not apply. */
#define SEAM_OP(name) bool lay_out_##name(test *t, const trial *c);
#include "../model/operations.def"
#undef SEAM_OP

#endif
