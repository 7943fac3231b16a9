/* What reduce, scan and the by-key operations share: map each element once, combine many times. */
#include "model.h"

static number identity_of(const seam_fold *fold, seam_type type) {
    if (fold->nan == SEAM_NAN_SKIP_UNLESS_ALL) return real(NAN);
    switch (fold->combine) {
    case SEAM_PRODUCT:
    case SEAM_ALL: return from_double(type, 1);
    case SEAM_MIN: return highest(type);
    case SEAM_MAX: return lowest(type);
    default: return whole(0);
    }
}

void prepare_fold(struct job *job, const DLTensor *values, const DLTensor *result) {
    job->fold = seam_fold_of(job->call);
    job->axis = job->fold.axis;
    job->in.type = seam_type_of(values);
    job->out.type = seam_type_of(result);
    job->identity = identity_of(&job->fold, job->out.type);
}

number plain_lift(const struct job *job, number x) {
    const seam_combine combine = job->fold.combine;
    if (combine == SEAM_COUNT || combine == SEAM_ALL || combine == SEAM_ANY) {
        return whole(!is_zero(job->in.type, x));
    }
    if (!is_nan(job->in.type, x)) return x;
    if (job->fold.nan == SEAM_NAN_SKIP) return job->identity;
    return job->fold.nan == SEAM_NAN_REPLACE ? real(job->fold.nan_value) : x;
}

static number extreme(const struct job *job, number a, number b) {
    const seam_type type = job->out.type;
    if (is_nan(type, a) || is_nan(type, b)) {
        const bool nan_wins = job->fold.nan != SEAM_NAN_SKIP_UNLESS_ALL;
        return is_nan(type, a) == nan_wins ? a : b;
    }
    return (job->fold.combine == SEAM_MIN ? less(type, b, a) : less(type, a, b)) ? b : a;
}

number plain_combine(const struct job *job, number a, number b) {
    const bool integer = seam_is_integer(job->out.type);
    switch (job->fold.combine) {
    case SEAM_SUM:
    case SEAM_COUNT:
        return integer ? (number){.u = a.u + b.u}
                       : (number){.f = a.f + b.f, .imag = a.imag + b.imag};
    case SEAM_PRODUCT: return integer ? (number){.u = a.u * b.u} : real(a.f * b.f);
    case SEAM_ALL: return whole(a.i & b.i);
    case SEAM_ANY: return whole(a.i | b.i);
    case SEAM_LAST_NONZERO: return b.u != 0 ? b : a;
    default: return extreme(job, a, b);
    }
}

number lifted(const struct job *job, int64_t i) {
    const number x = load(job, job->in, i);
    return job->hooks->lift ? job->hooks->lift(job, x) : plain_lift(job, x);
}

number combine(const struct job *job, number a, number b) {
    return job->hooks->combine ? job->hooks->combine(job, a, b) : plain_combine(job, a, b);
}

number first_carry(const struct job *job) {
    return job->fold.has_init ? from_double(job->out.type, job->fold.init) : job->identity;
}

number fold_range(const struct job *job, number total, int64_t begin, int64_t end) {
    for (int64_t i = begin; i < end; i++) total = combine(job, total, lifted(job, i));
    return total;
}

number scan_range(const struct job *job, number carry, int64_t begin, int64_t end) {
    for (int64_t i = begin; i < end; i++) {
        const number next = combine(job, carry, lifted(job, i));
        put(job->out, i, job->fold.exclusive ? carry : next);
        carry = next;
    }
    return carry;
}

number plain_fold(const struct job *job, int64_t begin, int64_t end) {
    if (tile_end(job, begin, end) == end) return fold_range(job, job->identity, begin, end);
    const struct hooks *hooks = job->hooks;
    number total = job->identity;
    for (int64_t at = begin; at < end; at = tile_end(job, at, end)) {
        number partial = fold_range(job, job->identity, at, tile_end(job, at, end));
        if (hooks->partial) partial = hooks->partial(job, partial);
        total = (hooks->merge ? hooks->merge : combine)(job, total, partial);
    }
    return total;
}

void plain_scan(const struct job *job, int64_t begin, int64_t end) {
    number carry = first_carry(job);
    for (int64_t at = begin, stop; at < end; at = stop) {
        stop = tile_end(job, at, end);
        if (at > begin && job->hooks->carry) carry = job->hooks->carry(job, carry, at);
        carry = scan_range(job, carry, at, stop);
    }
}

number fold_span(const struct job *job, int64_t begin, int64_t end) {
    return (job->hooks->fold ? job->hooks->fold : plain_fold)(job, begin, end);
}

void scan_span(const struct job *job, int64_t begin, int64_t end) {
    (job->hooks->scan ? job->hooks->scan : plain_scan)(job, begin, end);
}

bool plain_starts_run(const struct job *job, int64_t i) {
    return get_bits(job->keys, i - 1) != get_bits(job->keys, i);
}

int64_t run_end(const struct job *job, int64_t begin) {
    const struct hooks *hooks = job->hooks;
    int64_t end = begin + 1;
    for (; end < job->keys.length; end++) {
        if (hooks->starts_run ? hooks->starts_run(job, end) : plain_starts_run(job, end)) break;
    }
    return end;
}
