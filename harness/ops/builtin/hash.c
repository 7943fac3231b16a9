#include "harness/cases/judge/judge.h"
#include "harness/ops/builtin/pair.h"
#include "reference/reference.h"

#include <inttypes.h>

static int adjust_outputs(const request *call, output_spec *outputs, int count) {
    outputs[0].desc.shape[0] = call->input_count;
    return count;
}

/* A hash is judged by its law, so any good one passes. */

static bool follows_equal(const experiment *data, const uint64_t *hashes, verdict *outcome) {
    if (data->request.input_count == 1) return true;
    bound_call bound;
    request_bind_host(&data->request, data->inputs, data->expected, &bound);
    const bool are_equal = tensors_equal(&bound.inputs[0], &bound.inputs[1], 0);
    if (are_equal == (hashes[0] == hashes[1])) return true;
    if (!are_equal) {
        return verdict_set(outcome, STATUS_FAIL, "unequal tensors both hash to 0x%" PRIx64,
                           hashes[0]);
    }
    return verdict_set(outcome, STATUS_FAIL, "equal tensors hash to 0x%" PRIx64 " and 0x%" PRIx64,
                       hashes[0], hashes[1]);
}

/* The inputs again, changed over, dense, and under the default launch. */
static bool is_stable(const experiment *data, launcher *on, const uint64_t *hashes,
                      verdict *outcome) {
    const int last = data->request.input_count - 1;
    request again = data->request;
    const tensor inputs[] = {data->inputs[last], data->inputs[0]};
    for (int i = 0; i <= last; i++) again.inputs[i] = inputs[i].desc;
    staging plain = staging_plain(&again);
    plain.seed = data->staging.seed + 1;
    launched result;
    if (!launch_is_supported(on, &again, &plain, NULL)) return true;
    if (!launch(on, &again, inputs, &plain, NULL, &result, outcome)) return false;
    for (int i = 0; i <= last; i++) {
        const uint64_t repeated = line_get(tensor_flat(&result.outputs[0]), last - i).integer;
        if (repeated == hashes[i]) continue;
        return verdict_set(outcome, STATUS_FAIL,
                           "hash[%d] is 0x%" PRIx64 ", but 0x%" PRIx64
                           " for a dense copy of that tensor in the next call",
                           i, hashes[i], repeated);
    }
    return true;
}

static void change_part(line parts, int64_t at) {
    const number one = number_from_real(parts.type, 1), two = number_from_real(parts.type, 2);
    line_set(parts, at, number_is_same(line_get(parts, at), one) ? two : one);
}

/* A plug-in may take one tensor at a time, so a lone one is set against a twin, and then against
 * tensors that differ from the one before in their last part and in any part. */
static bool obeys_alone(const experiment *data, launcher *on, uint64_t hash, verdict *outcome) {
    const staging plain = staging_plain(&data->request);
    g_auto(tensor) other = {0};
    if (desc_count(&data->inputs[0].desc) == 0 ||
        !launch_is_supported(on, &data->request, &plain, NULL) ||
        !tensor_allocate(&other, &data->inputs[0].desc)) {
        return true;
    }
    memcpy(other.data, data->inputs[0].data, desc_bytes(&other.desc));
    const line parts = tensor_parts(&other);
    const int64_t twin = -1, anywhere = (int64_t)random_scale(random_at(data->staging.seed, 0),
                                                              (uint64_t)parts.length);
    const int64_t changes[] = {twin, parts.length - 1, anywhere};
    for (size_t i = seam_is_integer(parts.type); i < G_N_ELEMENTS(changes); i++) {
        const int64_t at = changes[i];
        if (at == twin) {
            pair_respell(parts, data->staging.seed);
        } else {
            change_part(parts, at);
        }
        launched result;
        if (!launch(on, &data->request, &other, &plain, NULL, &result, outcome)) return false;
        const uint64_t before = hash;
        hash = line_get(tensor_flat(&result.outputs[0]), 0).integer;
        if (at == twin && hash != before) {
            return verdict_set(outcome, STATUS_FAIL,
                               "the hash changes with the sign of a zero or the bits of a NaN");
        }
        if (at != twin && hash == before) {
            return verdict_set(outcome, STATUS_FAIL,
                               "the hash stays the same when element %" PRId64 " changes",
                               at / part_count(other.desc.type));
        }
    }
    return true;
}

static bool judge(const experiment *data, launcher *on, const launched *result, verdict *outcome) {
    uint64_t hashes[MAX_INPUTS] = {0};
    memcpy(hashes, result->outputs[0].data, desc_bytes(&result->outputs[0].desc));
    if (!follows_equal(data, hashes, outcome)) return false;
    if (on->device.description.traits & SEAM_REFERENCE_HASH) {
        return outputs_match(&data->request, result,
                             data->has_stored ? data->stored : data->expected, 0, outcome);
    }
    return is_stable(data, on, hashes, outcome) &&
           (data->request.input_count > 1 || obeys_alone(data, on, hashes[0], outcome));
}

static const workload workloads[] = {
    {"hash.f32", "one tensor of random bits", "hash/f32/N/fill=wide", ONE_LINE, true},
    {0},
};

static const exact_hooks hooks = {
    .shape_other = pair_shape,
    .patterns = {{"pair", pair_relations, 0}},
    .domain = DOMAIN_MOVE,
    .takes_pair = true,
    .sweeps = 2,
    .expense = 1,
    .why_invalid = pair_why_invalid,
    .choose = pair_choose,
    .finish = pair_finish,
    .judge = judge,
};

const operation operation_hash = {
    .declared = {.name = "hash",
                 .summary = "a hash of each tensor that agrees with equal",
                 .signature = "a: T[...], b?: U[*] -> hash: u64[1]",
                 .types = "T: " ALL_TYPES "; U: " ALL_TYPES,
                 .empty = "..."},
    CLASSIC_RANKS(1),
    .adjust_outputs = adjust_outputs,
    .default_type = SEAM_F32,
    .classic = true,
    .hooks = &hooks,
    .benchmarks = {.workloads = workloads, .control = "hash/f32+f32/N/fill=wide,pair=last"},
};
