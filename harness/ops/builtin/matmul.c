#include "harness/cases/judge/blocks.h"
#include "harness/cases/reference.h"

enum { TF32_DIGITS = 11, LONGEST_I8_SUM = INT32_MAX / (128 * 128) };

static const char *precision_rule(const request *call) {
    return request_is(call, "precision", "tf32") && request_main(call)->type != SEAM_F32
               ? "precision=tf32 is for f32"
               : NULL;
}

static const char *shapes_rule(const request *call) {
    const tensor_desc *a = request_main(call);
    return a->type == SEAM_I8 && a->shape[a->rank - 1] > LONGEST_I8_SUM
               ? "with i8, K is at most 131071, so that no sum overflows an i32"
               : NULL;
}

static int operand_digits(const request *call) {
    return request_is(call, "precision", "tf32") ? TF32_DIGITS : 0;
}

static const workload workloads[] = {
    {"matmul.f32", "rows of 256 by a 256 x 256 matrix", "matmul/f32/M={rows},K=256,N=256", 256,
     true},
    {"matmul.f32.square", "two squares", "matmul/f32/M={rows},K={columns},N={rows}", NEAR_SQUARE,
     false},
    {"matmul.f16", "rows of 256 by a 256 x 256 matrix", "matmul/f16/M={rows},K=256,N=256", 256,
     false},
    {"matmul.i8", "rows of 256 by a 256 x 256 matrix", "matmul/i8/M={rows},K=256,N=256", 256,
     false},
    {0},
};

const operation operation_matmul = {
    .declared = {.name = "matmul",
                 .summary = "the product of two matrices, or of two batches of them",
                 .signature = "a: T[...,M,K], b: T[...,K,N] -> c: A[...,M,N]",
                 .types = "T,A: f32,f32 f16,f16 bf16,bf16 f64,f64 i8,i32",
                 .values = "a: far; b: far",
                 .empty = "... M K N",
                 .exact = "integers",
                 .work = "2*M*N*K",
                 .reference = builtin_reference},
    .params = {{"precision", PARAM_WORD, WORDS("input", "tf32"), .rule = precision_rule}},
    .most_batch_rank = SEAM_MAX_RANK - 2,
    .shapes_rule = shapes_rule,
    .terms = "K",
    .operand_digits = operand_digits,
    .benchmarks = {.workloads = workloads, .judge = judge_in_blocks},
};
