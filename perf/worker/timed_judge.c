#include "perf/worker/timed_judge.h"

#include <math.h>

enum { SMALL_RESULT_BYTES = 1 << 20, LIKE_ERROR_FACTOR = 4 };

bool offer_has_small_result(const offer *offered) {
    output_spec specs[MAX_OUTPUTS];
    size_t bytes = 0;
    for (int i = request_outputs(&offered->request, specs) - 1; i >= 0; i--)
        bytes += desc_bytes(&specs[i].desc);
    return bytes <= SMALL_RESULT_BYTES;
}

static GBytes *join_if_small(const offer *offered, const launched *result) {
    if (!offer_has_small_result(offered)) return NULL;
    GByteArray *joined = g_byte_array_new();
    for (int i = 0; i < offered->bound.call.output_count; i++) {
        const tensor *output = &result->outputs[i];
        g_byte_array_append(joined, (guint8 *)output->data, (guint)desc_bytes(&output->desc));
    }
    return g_byte_array_free_to_bytes(joined);
}

static const experiment *answer_for(timed_judge *judge, int version, verdict *outcome) {
    const experiment *mapped = &judge->data->versions[version];
    experiment *own = &judge->changed[version];
    if (!judge->offer->is_changed) return mapped;
    if (own->request.op) return own;
    *own = (experiment){.request = judge->offer->request, .staging = mapped->staging};
    memcpy(own->inputs, mapped->inputs, sizeof own->inputs);
    return experiment_expect(own, outcome) ? own : NULL;
}

/* Infinite if an integer differs, or a NaN. */
static double largest_error(const tensor *observed, const tensor *expected) {
    const line got = tensor_parts(observed), wanted = tensor_parts(expected);
    if (memcmp(observed->data, expected->data, desc_bytes(&observed->desc)) == 0) return 0;
    if (seam_is_integer(got.type)) return INFINITY;
    double largest = 0;
    for (int64_t i = 0; i < got.length; i++) {
        const double a = line_get(got, i).real, b = line_get(wanted, i).real;
        if (!(fabs(a - b) <= largest) && !real_is_same(a, b))
            largest = isnan(a - b) ? INFINITY : fabs(a - b);
    }
    return largest;
}

/* A variation is there to show that the answer follows the inputs. The judge of a defined operation
 * runs the reference several times, which is spared if the result is as near as a right one was. */
static bool is_as_near_as_before(const timed_judge *judge, const experiment *answer,
                                 const launched *result) {
    for (int i = 0; i < judge->offer->bound.call.output_count; i++) {
        const tensor *before = &judge->data->versions[0].expected[i];
        const double error = largest_error(&result->outputs[i], &answer->expected[i]);
        if (error == 0) continue;
        if (isinf(judge->errors[i]) || error > LIKE_ERROR_FACTOR * judge->errors[i] ||
            LIKE_ERROR_FACTOR * error >= largest_error(before, &answer->expected[i])) {
            return false;
        }
    }
    return true;
}

static bool is_right(timed_judge *judge, int version, const launched *result, verdict *outcome) {
    const workload_family *family = &judge->offer->work.family;
    const experiment *answer = answer_for(judge, version, outcome);
    if (answer == NULL) return false;
    if (family->judge && !judge->offer->is_changed)
        return family->judge(answer, result->outputs, outcome);
    const bool measures_errors = !answer->request.op->hooks && !judge->offer->is_changed;
    if (measures_errors && version > 0 && is_as_near_as_before(judge, answer, result)) return true;
    const bool is_accepted = experiment_judge(answer, judge->launcher, result, outcome);
    launcher_release(judge->launcher);
    for (int i = 0; measures_errors && version == 0 && i < judge->offer->bound.call.output_count;
         i++)
        judge->errors[i] = largest_error(&result->outputs[i], &answer->expected[i]);
    return is_accepted;
}

/* A small result can be slow to judge, since the judge may go through the whole input. */
bool timed_judge_accepts(timed_judge *judge, int version, const launched *result,
                         verdict *outcome) {
    g_autoptr(GBytes) seen = join_if_small(judge->offer, result);
    GBytes **accepted = &judge->accepted[version];
    if (seen && *accepted && g_bytes_equal(seen, *accepted)) return true;
    if (!is_right(judge, version, result, outcome)) return false;
    g_bytes_unref(*accepted);
    *accepted = g_steal_pointer(&seen);
    return true;
}

void timed_judge_clear(timed_judge *judge) {
    for (int version = 0; version < MOST_VERSIONS; version++) {
        experiment *own = &judge->changed[version];
        memset(own->inputs, 0, sizeof own->inputs); /* they are the dataset's */
        experiment_clear(own);
        g_bytes_unref(judge->accepted[version]);
    }
}
