/* Joins the shards of one plan into one run. */
#include "reports/run.h"

#include "reports/causes.h"
#include "reports/text.h"

static bool share_a_shard(const report_run *a, const report_run *b) {
    for (guint i = 0; i < a->parts->len; i++)
        for (guint j = 0; j < b->parts->len; j++)
            if (((report_part *)a->parts->pdata[i])->shard ==
                ((report_part *)b->parts->pdata[j])->shard)
                return true;
    return false;
}

static bool belong_together(const report_run *a, const report_run *b, bool same_devices) {
    const char *plan = json_member_text(report_run_header(a, "plan"), "fingerprint");
    return a->shards > 1 && a->shards == b->shards &&
           g_str_equal(plan, json_member_text(report_run_header(b, "plan"), "fingerprint")) &&
           (!same_devices ||
            json_equal(report_run_header(a, "impls"), report_run_header(b, "impls"))) &&
           !share_a_shard(a, b);
}

static void absorb(report_run *run, report_run *other) {
    for (guint i = 0; i < other->cells->len; i++) {
        const report_cell *from = other->cells->pdata[i];
        report_cell *to = report_run_cell_for(run, from->impl, from->op);
        g_array_append_vals(to->outcomes, from->outcomes->data, from->outcomes->len);
        report_tally_add(&to->tally, &from->tally);
    }
    report_tally_add(&run->tally, &other->tally);
    report_causes_absorb(run, other);
    while (other->parts->len) g_ptr_array_add(run->parts, g_ptr_array_steal_index(other->parts, 0));
}

static void merge(GPtrArray *runs, bool same_devices) {
    for (guint i = 0; i < runs->len; i++)
        for (guint j = i + 1; j < runs->len; j++)
            if (belong_together(runs->pdata[i], runs->pdata[j], same_devices)) {
                absorb(runs->pdata[i], runs->pdata[j]);
                g_ptr_array_remove_index(runs, j--);
            }
}

/* Like devices first, so that one plan run on two clusters stays two runs. */
void report_runs_merge(GPtrArray *runs) {
    merge(runs, true);
    merge(runs, false);
}
