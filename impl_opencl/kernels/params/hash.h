#ifndef PARAMS_HASH_H
#define PARAMS_HASH_H

#include "frame.h"

typedef struct hash_params {
    u64 header; /* the digest of type and shape */
    i64 parts;  /* the elements, or twice as many if they are complex */
} hash_params;

#endif
