/* The scalar references as a library: the final word on what each operation means. */
#ifndef SEAM_REFERENCE_H
#define SEAM_REFERENCE_H

#include <seam/plugin.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Computes a legal call on host tensors. It needs no scratch. Returns SEAM_ERROR for an operation
 * that it does not know, and SEAM_OUT_OF_MEMORY if `sort` cannot allocate. */
__attribute__((visibility("default"))) seam_status seam_reference(const seam_call *call);

/* Whether two calls are the same in operation, parameters, output types and inputs. Inputs compare
 * as `equal` does at atol=0, and a NaN parameter equals itself. */
__attribute__((visibility("default"))) bool seam_calls_equal(const seam_call *a,
                                                             const seam_call *b);

/* A hash that agrees with seam_calls_equal. */
__attribute__((visibility("default"))) uint64_t seam_call_hash(const seam_call *call);

#ifdef __cplusplus
}
#endif

#endif
