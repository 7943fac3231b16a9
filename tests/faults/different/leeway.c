/* Bits that the specification leaves free, and promises that it makes about the inputs. */
#include "kind.h"

/* How much of the output line holds results. */
static int64_t result_count(const struct job *job) {
    return job->count.at != NULL ? get(job->count, 0).i : job->out.length;
}

/* The real parts of a complex line, or its imaginary parts; any other line is its own part 0. */
static line part_of(line l, int part) {
    if (!seam_is_complex(l.type)) return l;
    const seam_type type = l.type == SEAM_C64 ? SEAM_F32 : SEAM_F64;
    return (line){l.at + part * seam_type_size(type), l.step, l.length, type};
}

static void scramble_zeros_and_nans(const struct job *job) {
    if (seam_is_integer(job->out.type)) return;
    for (int part = 0; part <= seam_is_complex(job->out.type); part++) {
        const line out = part_of(job->out, part);
        for (int64_t i = 0, count = result_count(job); i < count; i++) {
            const double x = get(out, i).f;
            if (x == 0) put_bits(out, i, get_bits(out, i) ^ sign_bit(out.type));
            if (!isnan(x)) continue;
            put(out, i, real(INFINITY));
            put_bits(out, i, get_bits(out, i) | noise(job, i) | 1);
        }
    }
}

static void scribble(const struct job *job, line l, int64_t from) {
    for (int64_t i = from; i < l.length; i++) {
        memset(l.at + i * l.step, (uint8_t)noise(job, i), seam_type_size(l.type));
    }
}

static void garbage_past_count(const struct job *job) {
    scribble(job, job->out, result_count(job));
    if (job->line_index == 0) scribble(job, job->out_keys, result_count(job));
}

/* Along an extent of 1 the gradient may be x - x or 0. The model gives the first. */
static bool zero_on_unit_extent(struct job *job) {
    if (job->in.length == 1) put(job->out, 0, real(0));
    return job->in.length == 1;
}

static number flush_input(const struct job *job, number x) { return flushed(job->in.type, x); }

static number flush_result(const struct job *job, number a, number b) {
    return flushed(job->out.type, plain_combine(job, a, b));
}

/* As code built with fast-math does, it goes wrong on a NaN that it was told would not come. */
static number mangle_unpromised_nan(const struct job *job, number x) {
    const bool broken = is_nan(job->in.type, x) && seam_is(job->call, "nan", "none");
    return broken ? real(42) : x;
}

static bool subtract_in_own_type(const struct job *job, int64_t i) {
    const number a = get(job->in, i), b = get(job->other, i);
    if (seam_is_integer(job->in.type) || isnan(a.f) || a.f == b.f) return plain_same(job, i);
    return fabs(narrowed(job->in.type, real(a.f - b.f)).f) < job->atol;
}

static size_t odd_scratch_size(const seam_call *call, int64_t tile) {
    return 1 + (size_t)(seam_element_count(call->inputs) * 3 / tile);
}

/* Writes every byte that is its own: all the scratch, and the outputs before their time. */
static bool use_all_scratch(struct job *job) {
    const DLTensor *scratch = &job->call->scratch;
    if (job->line_index == 0) memset(seam_data(scratch), 0xA5, (size_t)scratch->shape[0]);
    if (job->out.at != job->in.at && job->out.at != job->keys.at) scribble(job, job->out, 0);
    return false;
}

#define ARITHMETIC REDUCTIONS " " SCANS " arg_reduce"

const struct kind leeway_kinds[] = {
    {"other_zeros_and_nans", ARITHMETIC " gradient", .hooks.after = scramble_zeros_and_nans},
    {"garbage_past_count", "reduce_by_key select", .hooks.after = garbage_past_count},
    {"zero_on_unit_extent", "gradient", .hooks.kernel = zero_on_unit_extent},
    {"flush_to_zero", ARITHMETIC " gradient histogram equal",
     .hooks = {.load = flush_input, .combine = flush_result}, .flushes_subnormals = true},
    {"trusts_nan_none", ARITHMETIC " histogram", .hooks.load = mangle_unpromised_nan},
    {"tolerance_in_own_type", "equal", .hooks.same = subtract_in_own_type},
    {"all_scratch", "reduce scan histogram select sort",
     .hooks = {.kernel = use_all_scratch, .scratch_size = odd_scratch_size}},
    {0},
};
