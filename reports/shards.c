/* Joins the shards of one plan into one run. */
#include "reports/run.h"

#include "harness/core/build.h"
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

static char *tell_builds_apart(const report_part *a, const report_part *b) {
    size_t i;
    const json_t *entry;
    json_array_foreach(json_object_get(a->header, "impls"), i, entry) {
        const json_t *other = json_array_get(json_object_get(b->header, "impls"), i);
        const char *impl = json_member_text(entry, "impl");
        const char *file = build_find_difference(json_object_get(a->builds, impl),
                                                 json_object_get(b->builds, impl), true);
        for (const char *const *name = WORDS("sha1", "version"); *name && !file; name++) {
            if (!g_str_equal(json_member_text(entry, *name), json_member_text(other, *name)))
                file = json_member_text(entry, "spec");
        }
        if (file) {
            return g_strdup_printf(
                "%s and %s are from different builds of %s (%s differs), and were not joined.",
                a->path, b->path, impl, file);
        }
    }
    return NULL;
}

static bool are_one_build(report_run *run, const report_run *other) {
    for (guint i = 0; i < run->parts->len; i++) {
        for (guint j = 0; j < other->parts->len; j++) {
            g_autofree char *difference =
                tell_builds_apart(run->parts->pdata[i], other->parts->pdata[j]);
            if (difference == NULL) continue;
            if (run->rival_build == NULL) run->rival_build = g_steal_pointer(&difference);
            return false;
        }
    }
    return true;
}

static void absorb(report_run *run, report_run *other) {
    for (guint i = 0; i < other->cells->len; i++) {
        const report_cell *from = other->cells->pdata[i];
        report_cell *to = report_run_cell_for(run, from->impl, from->op);
        g_array_append_vals(to->outcomes, from->outcomes->data, from->outcomes->len);
        report_totals_add(&to->totals, &from->totals);
        coverage_merge(&to->coverage, &from->coverage);
    }
    report_totals_add(&run->totals, &other->totals);
    report_causes_absorb(run, other);
    while (other->parts->len) g_ptr_array_add(run->parts, g_ptr_array_steal_index(other->parts, 0));
}

static void merge(GPtrArray *runs, bool same_devices) {
    for (guint i = 0; i < runs->len; i++)
        for (guint j = i + 1; j < runs->len; j++)
            if (belong_together(runs->pdata[i], runs->pdata[j], same_devices) &&
                are_one_build(runs->pdata[i], runs->pdata[j])) {
                absorb(runs->pdata[i], runs->pdata[j]);
                g_ptr_array_remove_index(runs, j--);
            }
}

/* Like devices first, so that one plan run on two clusters stays two runs. */
void report_runs_merge(GPtrArray *runs) {
    merge(runs, true);
    merge(runs, false);
}
