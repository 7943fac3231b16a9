/* Turns a type, a `combine` and a NaN rule into a monoid and the steps that lead to it and back.
 *
 *   input -> widen -> encode -> monoid -> decode -> narrow -> output
 *
 * Any step may be absent. `min`, `max`, `all` and `any` all become the greatest of signed integer
 * keys, and a NaN rule is only the key or the number that a NaN is encoded as. */
#ifndef OPENMP_CODEC_H
#define OPENMP_CODEC_H

#include "blocks/monoid.h"
#include "blocks/widen.h"

#include <seam/fold.h>

typedef struct codec codec;
typedef void coder(void *to, const void *from, int64_t count, const codec *with);

struct codec {
    converter *widen;
    coder *encode;
    const monoid *monoid;
    coder *decode;
    converter *narrow;
    int64_t input_size;
    int64_t value_size; /* of an encoded element */
    int64_t output_size;
    int64_t parts; /* the monoid's columns per element: 2 if complex */
    element start; /* `init` or the identity, encoded */

    /* What `encode` and `decode` work with. */
    uint64_t flip;      /* bits to invert */
    uint64_t magnitude; /* the bits that make a value non-zero */
    uint64_t infinity;
    element nan; /* what a NaN becomes */
};

codec codec_of(seam_type input, const seam_fold *fold) PER_LEVEL(codec_of);

#endif
