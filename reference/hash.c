/* hash: for each input, a digest of its type, shape and elements in order. Tensors that are equal
 * at atol=0 hash alike. seam/hash.h has the mixing functions. */
#include "reference/reference.h"

#include <seam/hash.h>

/* The bits of one real number, with a single spelling for zero and for NaN. */
static uint64_t canonical_bits(seam_type type, const void *at) {
    const number x = number_load(type, at);
    if (number_is_nan(x)) return UINT64_MAX >> (64 - type_bits(type));
    return number_is_zero(x) ? 0 : bits_load(type, at);
}

uint64_t tensor_hash(const DLTensor *tensor) {
    uint64_t sum = 0, index = 0, word = 0;
    int filled = 0; /* bits of the word */
    for (int64_t r = 0; r < row_count(tensor); r++) {
        const line row = row_of(tensor, r);
        const seam_type part = part_type(row.type);
        for (int64_t i = 0; i < row.length; i++) {
            for (int p = 0; p < part_count(row.type); p++) {
                const char *at = line_at(row, i) + p * seam_type_size(part);
                word |= canonical_bits(part, at) << filled;
                filled = (filled + type_bits(part)) % 64;
                if (filled > 0) continue;
                sum += seam_hash_term(index++, word);
                word = 0;
            }
        }
    }
    if (filled > 0) sum += seam_hash_term(index, word);
    return seam_hash_finish(seam_hash_header(tensor), sum);
}

seam_status reference_hash(const seam_call *call) {
    for (int i = 0; i < call->input_count; i++) {
        line_set_integer(row_of(&call->outputs[0], 0), i, tensor_hash(&call->inputs[i]));
    }
    return SEAM_OK;
}
