#include "perf/benchmark.h"

#include <inttypes.h>
#include <math.h>

static json_t *question_for(const benchmark *entry, const char *what) {
    return json_pack("{ss ss sI sb}", "do", what, "workload", entry->workload->name, "n",
                     (json_int_t)entry->n, "driver", entry->timed_impl->is_driver);
}

static double member_number(const json_t *reply, const char *name) {
    return json_number_value(json_object_get(reply, name));
}

/* What goes wrong in the reference is no verdict on the implementation. */
static const json_t *ask(benchmark *entry, json_t *question, int64_t load) {
    const json_t *reply = timed_impl_ask(entry->timed_impl, question, load, &entry->outcome);
    if (entry->outcome.blames_reference) entry->outcome.status = STATUS_SKIPPED;
    return reply;
}

static int64_t load_of(const sized_workload *work) {
    return workload_is_case(work->workload) ? case_load(&work->test) : work->n;
}

dataset *dataset_make(const sized_workload *work, const timed_impl *reference, verdict *outcome) {
    g_autoptr(GError) error = NULL;
    dataset *made = dataset_new(work, &error);
    if (made == NULL) {
        verdict_set(outcome, STATUS_SKIPPED, "%s", error->message);
        return NULL;
    }
    g_autofree char *path = dataset_path(made);
    json_t *question = json_pack("{ss ss sI ss}", "do", "bench_dataset", "workload",
                                 work->workload->name, "n", (json_int_t)work->n, "dataset", path);
    const json_t *reply = timed_impl_ask(reference, question, load_of(work), outcome);
    if (reply) {
        made->traffic = (traffic){(uint64_t)member_number(reply, "bytes_moved"),
                                  (uint64_t)member_number(reply, "least_bytes")};
        return made;
    }
    outcome->blames_reference |= status_is_failure(outcome->status);
    outcome->status = STATUS_SKIPPED;
    dataset_free(made);
    return NULL;
}

benchmark *benchmark_new(const sized_workload *work, const timed_impl *by, int repetitions,
                         bool is_cold) {
    benchmark *made = g_new(benchmark, 1);
    *made = (benchmark){
        .name = g_strdup_printf("%s/%s/%" PRId64, work->workload->name, by->label, work->n),
        .workload = work->workload,
        .n = work->n,
        .load = load_of(work),
        .timed_impl = by,
        .repetitions = repetitions,
        .is_cold = is_cold,
        .figures = {.items = (double)workload_items(work),
                    .input_bytes = (double)workload_input_bytes(work),
                    .flops = *work->test.request.op->declared.work
                                 ? request_work(&work->test.request)
                                 : 0},
        .made = g_array_new(false, false, sizeof(repetition)),
    };
    const json_t *reply = ask(made, question_for(made, "bench_survey"), 0);
    made->figures.label = made->label = text_one_line(json_member_text(reply, "label"));
    made->figures.scratch_bytes = member_number(reply, "scratch");
    return made;
}

void benchmark_free(benchmark *entry) {
    verdict_clear(&entry->outcome);
    g_array_unref(entry->made);
    g_clear_pointer(&entry->seconds, g_array_unref);
    g_free(entry->dataset_path);
    g_free(entry->label);
    g_free(entry->name);
    g_free(entry);
}

void benchmark_use(benchmark *entry, const dataset *data) {
    entry->dataset_path = dataset_path(data);
    entry->figures.bytes = (double)data->traffic.bytes_moved;
    entry->least_bytes = (double)data->traffic.least_bytes;
}

/* Each request says everything, so a worker that another benchmark crashed can carry on. */
static const json_t *ask_to_repeat(benchmark *entry, bool is_ending) {
    if (entry->outcome.status != STATUS_PASS || interrupt_arrived()) return NULL;
    json_t *question = question_for(entry, "bench_repeat");
    json_object_update_new(question, json_pack("{ss sb sb sb}", "dataset", entry->dataset_path,
                                               "cold", entry->is_cold, "yardstick",
                                               entry->timed_impl->is_platform, "end", is_ending));
    const json_t *reply = ask(entry, question, entry->load);
    entry->figures.upload_seconds = member_number(reply, "upload");
    entry->figures.download_seconds = member_number(reply, "download");
    return reply;
}

void benchmark_repeat(benchmark *entry, int round) {
    const json_t *reply = ask_to_repeat(entry, false);
    if (reply == NULL) return;
    const repetition made = {member_number(reply, "seconds"), member_number(reply, "calls"), round,
                             json_is_true(json_object_get(reply, "disturbed"))};
    g_array_append_val(entry->made, made);
}

bool benchmark_needs_more(const benchmark *entry) {
    return entry->outcome.status == STATUS_PASS &&
           repetitions_need_more(entry->made, entry->repetitions);
}

void benchmark_finish(benchmark *entry) {
    enum { MOST_LAST_CALLS = 50 };
    if (entry->made->len == 0) return;
    worker *asked = entry->timed_impl->worker;
    asked->extra_seconds = MOST_LAST_CALLS * g_array_index(entry->made, repetition, 0).seconds;
    const bool is_right = ask_to_repeat(entry, true) != NULL;
    asked->extra_seconds = 0;
    if (!is_right) return;
    g_autoptr(GArray) chosen = repetitions_choose(entry->made, entry->repetitions);
    entry->seconds = g_array_new(false, false, sizeof(double));
    for (guint i = 0; i < chosen->len; i++)
        g_array_append_val(entry->seconds, g_array_index(chosen, repetition, i).seconds);
    samples_sort(entry->seconds);
}

bool benchmark_is_timed(const benchmark *entry) {
    return entry->outcome.status == STATUS_PASS && entry->seconds != NULL;
}

bool benchmark_is_noisy(const benchmark *entry) {
    return benchmark_is_timed(entry) && repetitions_are_noisy(entry->made, entry->repetitions);
}

bool benchmark_is_gated(const benchmark *entry) {
    return entry->rival && entry->outcome.status == STATUS_PASS &&
           entry->rival->outcome.status == STATUS_PASS;
}

gate_finding benchmark_against_rival(const benchmark *entry) {
    return gate_judge(entry->rival->made, entry->made, entry->gate_factor,
                      benchmark_is_timed(entry));
}

char *benchmark_failure(const benchmark *entry) {
    const case_status status = entry->outcome.status;
    if (!status_is_failure(status)) return NULL;
    g_autofree char *cause = text_one_line(entry->outcome.message ? entry->outcome.message : "");
    return g_strconcat(status == STATUS_FAIL ? "wrong" : status_names[status], ": ", cause, NULL);
}
