/* A machine's part of the page's data: timings, rankings and cliffs. */
#include "reports/page_data.h"

#include "reports/advice.h"
#include "reports/standing.h"
#include "reports/stats.h"

enum { MOST_COMPARED = 40 };

static json_t *timing_data(const report_timing *timing) {
    json_t *data =
        json_pack("{so sI}", "label", report_page_text(timing->label), "n", (json_int_t)timing->n);
    if (timing->is_roof) json_object_set_new(data, "isRoof", json_true());
    if (report_timing_is_doubtful(timing)) json_object_set_new(data, "noisy", json_true());
    if (timing->error) {
        json_object_set_new(data, "error", report_page_text(timing->error));
        return data;
    }
    const struct {
        const char *name;
        double value;
    } figures[] = {{"seconds", timing->seconds},
                   {"spread", report_timing_spread(timing)},
                   {"rate", report_timing_rate(timing)},
                   {"items", timing->items / timing->seconds},
                   {"roof", timing->roof},
                   {"upload", timing->upload},
                   {"download", timing->download}};
    for (size_t i = 0; i < G_N_ELEMENTS(figures); i++)
        json_object_set_new(data, figures[i].name, json_real(figures[i].value));
    json_object_set_new(data, "repetitions", json_integer(timing->samples->len));
    json_object_set_new(data, "memory", report_page_text(timing->memory));
    json_object_set_new(data, "quartiles",
                        json_pack("[ff]", samples_quantile(timing->samples, 0.25),
                                  samples_quantile(timing->samples, 0.75)));
    return data;
}

/* For each of the ranking, against each: [kind, words], or null where one has no time. */
static json_t *standings_data(const GPtrArray *ranking) {
    static const char *const kinds[] = {"level", "faster", "slower", "unsettled", "noisy"};
    const guint count = MIN(ranking->len, MOST_COMPARED);
    json_t *rows = json_array();
    for (guint i = 0; i < count; i++) {
        json_t *row = json_array();
        for (guint j = 0; j < count; j++) {
            const report_timing *own = ranking->pdata[i], *other = ranking->pdata[j];
            json_array_append_new(row,
                                  own->error || other->error
                                      ? json_null()
                                      : json_pack("[ss]", kinds[report_standing_of(own, other)],
                                                  report_standing_words(own, other).text));
        }
        json_array_append_new(rows, row);
    }
    return rows;
}

static json_t *workload_data(const report_workload *workload) {
    json_t *timings = json_array(), *ranking = json_array(), *left_out = json_array();
    for (guint i = 0; i < workload->timings->len; i++)
        json_array_append_new(timings, timing_data(workload->timings->pdata[i]));
    for (guint i = 0; i < workload->left_out->len; i++)
        json_array_append_new(left_out, timing_data(workload->left_out->pdata[i]));
    for (guint i = 0; i < workload->ranking->len; i++)
        json_array_append_new(
            ranking, report_page_text(((const report_timing *)workload->ranking->pdata[i])->label));
    return json_pack("{so sI sb so so so so}", "name", report_page_text(workload->name), "n",
                     (json_int_t)workload->n, "isRoof", workload->is_roof, "ranking", ranking,
                     "standings", standings_data(workload->ranking), "timings", timings, "leftOut",
                     left_out);
}

static json_t *cliff_data(const report_cliff *cliff) {
    return json_pack("{so so so so so*}", "workload", report_page_text(cliff->slow->workload),
                     "label", report_page_text(cliff->slow->label), "fast",
                     timing_data(cliff->fast), "slow", timing_data(cliff->slow), "factor",
                     json_real(cliff->factor));
}

static void add_bench_facts(json_t *facts, const report_bench *bench) {
    static const char *const members[][2] = {
        {"started", "date"},       {"host", "host_name"},         {"cpu", "seam_cpu"},
        {"system", "seam_system"}, {"compiler", "seam_compiler"}, {"cache", "seam_cache"}};
    g_autofree char *build =
        g_strdup_printf("%s, commit %s", json_member_text(bench->context, "seam_version"),
                        json_member_text(bench->context, "seam_commit"));
    report_page_fact(facts, "file", bench->path);
    report_page_fact(facts, "seam", build);
    for (size_t i = 0; i < G_N_ELEMENTS(members); i++)
        report_page_fact(facts, members[i][0], json_member_text(bench->context, members[i][1]));
    g_autoptr(GPtrArray) labels = report_bench_labels(bench);
    for (guint i = 0; i < labels->len; i++) {
        const char *label = labels->pdata[i];
        report_page_impl_fact(facts, label, report_bench_about(bench, "version", label),
                              report_bench_about(bench, "device", label),
                              report_bench_about(bench, "driver", label));
    }
}

json_t *report_page_machine(const report_speed *speed, const GPtrArray *runs) {
    json_t *facts = json_array(), *labels = json_array();
    json_t *workloads = json_array(), *cliffs = json_array();
    for (guint i = 0; i < speed->benches->len; i++)
        add_bench_facts(facts, speed->benches->pdata[i]);
    for (guint i = 0; i < speed->labels->len; i++)
        json_array_append_new(labels, report_page_text(speed->labels->pdata[i]));
    for (guint i = 0; i < speed->workloads->len; i++)
        json_array_append_new(workloads, workload_data(speed->workloads->pdata[i]));
    for (guint i = 0; i < speed->cliffs->len; i++)
        json_array_append_new(cliffs, cliff_data(&g_array_index(speed->cliffs, report_cliff, i)));
    g_autoptr(GPtrArray) sentences = report_advice(speed, runs);
    json_t *advice = json_array();
    for (guint i = 0; i < sentences->len; i++)
        json_array_append_new(advice, report_page_text(sentences->pdata[i]));
    g_autofree char *title = report_speed_title(speed);
    return json_pack("{so so so so so so}", "advice", advice, "title", report_page_text(title),
                     "facts", facts, "labels", labels, "workloads", workloads, "cliffs", cliffs);
}
