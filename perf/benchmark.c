#include "perf/benchmark.h"

#include <inttypes.h>
#include <math.h>

static json_t *question_for(const benchmark *of, const char *what) {
    return json_pack("{ss ss sI sb}", "do", what, "workload", of->workload->name, "n",
                     (json_int_t)of->n, "driver", of->entrant->is_driver);
}

static double member_number(const json_t *reply, const char *name) {
    return json_number_value(json_object_get(reply, name));
}

benchmark *benchmark_new(const job *of, const entrant *by, int repetitions, bool is_cold) {
    benchmark *made = g_new(benchmark, 1);
    *made = (benchmark){
        .name = g_strdup_printf("%s/%s/%" PRId64, of->workload->name, by->label, of->n),
        .workload = of->workload,
        .n = of->n,
        .entrant = by,
        .repetitions = repetitions,
        .is_cold = is_cold,
        .latest = {.items = (double)job_items(of), .input_bytes = (double)job_input_bytes(of)},
        .seconds = g_array_new(false, false, sizeof(double)),
    };
    const json_t *reply = entrant_ask(by, question_for(made, "bench_survey"), 0, &made->outcome);
    made->latest.label = made->label = text_one_line(json_member_text(reply, "label"));
    made->latest.scratch_bytes = member_number(reply, "scratch");
    return made;
}

void benchmark_free(benchmark *of) {
    verdict_clear(&of->outcome);
    g_array_unref(of->seconds);
    g_free(of->dataset_path);
    g_free(of->label);
    g_free(of->name);
    g_free(of);
}

void benchmark_use(benchmark *of, const dataset *data) {
    of->dataset_path = dataset_path(data);
    of->latest.bytes = (double)data->bytes_moved;
}

static int compare_seconds(const void *left, const void *right) {
    const double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

/* Each request says everything, so a worker that another benchmark crashed can carry on. */
void benchmark_repeat(benchmark *of) {
    if (of->outcome.status != STATUS_PASS || interrupt_arrived()) return;
    json_t *question = question_for(of, "bench_repeat");
    json_object_update_new(question,
                           json_pack("{ss sb sb}", "dataset", of->dataset_path, "cold", of->is_cold,
                                     "last", (int)of->seconds->len + 1 == of->repetitions));
    const json_t *reply = entrant_ask(of->entrant, question, of->n, &of->outcome);
    if (reply == NULL) return;
    of->latest.seconds = member_number(reply, "seconds");
    of->latest.calls = member_number(reply, "calls");
    of->latest.upload_seconds = member_number(reply, "upload");
    of->latest.download_seconds = member_number(reply, "download");
    g_array_append_val(of->seconds, of->latest.seconds);
    g_array_sort(of->seconds, compare_seconds);
}

bool benchmark_is_timed(const benchmark *of) {
    return of->outcome.status == STATUS_PASS && (int)of->seconds->len == of->repetitions;
}

char *benchmark_failure(const benchmark *of) {
    const case_status status = of->outcome.status;
    if (!status_is_failure(status)) return NULL;
    g_autofree char *cause = text_one_line(of->outcome.message ? of->outcome.message : "");
    return g_strconcat(status == STATUS_FAIL ? "wrong" : status_names[status], ": ", cause, NULL);
}

double benchmark_quantile(const benchmark *of, double share) {
    const double position = share * (of->seconds->len - 1);
    const double below = g_array_index(of->seconds, double, (guint)floor(position));
    const double above = g_array_index(of->seconds, double, (guint)ceil(position));
    return below + (above - below) * (position - floor(position));
}
