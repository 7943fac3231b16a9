/* Defining an operation in C, for `--define FILE.so`. docs/defining.md is the guide.
 *
 *     SEAM_DEFINE({.name = "twice", .signature = "x: T[N] -> y: T[N]", .types = "T: f16 f32",
 *                  .reference = twice});
 */
#ifndef SEAM_OP_H
#define SEAM_OP_H

#include <seam/tensor.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The highest rank of a defined operation's tensors. A scalar has rank 0. */
#define SEAM_MAX_DEFINED_RANK 6

/* Only the name, the signature and the reference are needed. It only ever grows at its end. */
typedef struct seam_op {
    const char *name;
    const char *signature; /* "x: T[M,N], w: T[N] -> y: T[M,N]" */
    const char *types;     /* "T: f16 bf16 f32; I: i32 i64", or tied: "T,A: f16,f32 i8,i32" */
    const char *params;    /* "eps: 1e-5 1e-3; k: 1..N; mode: sum mean" */
    const char *values;    /* "ids: index(V); x: range(-9,9) or -inf" */
    const char *empty;     /* the extents that may be 0: "M N" */
    const char *exact;     /* "bits" or "integers" */
    const char *work;      /* "2*M*N*K" */
    double slack;          /* multiplies the allowance; 0 means 1 */

    /* Each function gets a call whose tensors are dense and on the host, with every float as an
     * f64. Its parameters include the extents, so seam_int(call, "N") works. */

    /* Writes the outputs, which start as zeros. Returns NULL, or why it could not. */
    const char *(*reference)(const seam_call *call);

    /* Whether the operation has a meaning at these sizes and parameters. `data` is NULL. */
    bool (*where)(const seam_call *call);

    /* Takes the judge's place where several answers are right. `call` holds the reference's
     * outputs. Returns NULL if `observed` is right too, and otherwise why it is not. */
    const char *(*accept)(const seam_call *call, const DLTensor *observed);

    const char *summary; /* one line, for `seam list` */
} seam_op;

/* The one symbol that a definition exports: `count` structs of `size` bytes each. */
__attribute__((visibility("default"))) const seam_op *seam_op_entry(size_t *count, size_t *size);

/* Defines that symbol from one or more initialisers of a seam_op. */
#define SEAM_DEFINE(...)                                                                           \
    const seam_op *seam_op_entry(size_t *count, size_t *size) {                                    \
        static const seam_op ops[] = {__VA_ARGS__};                                                \
        *count = sizeof ops / sizeof *ops;                                                         \
        *size = sizeof *ops;                                                                       \
        return ops;                                                                                \
    }                                                                                              \
    typedef int seam_define_takes_a_semicolon

#ifdef __cplusplus
}
#endif

#endif
