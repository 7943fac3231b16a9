#include "reports/advice.h"

#include "reports/run.h"
#include "reports/standing.h"

#include <math.h>

enum { MOST_CONTESTANTS = 40, MOST_NAMED_WORKLOADS = 2 };

typedef struct {
    const char *label;
    const char *fault; /* why it cannot be recommended, or NULL */
    GPtrArray *wins;   /* the names of the workloads in which it beat every other */
    guint timed;       /* workloads, at the size that is quoted */
    guint losses;      /* those in which another beat it */
} contestant;

/* One contestant against another, over the workloads that both ran. */
typedef struct {
    guint counts[STANDING_NOISY + 1], common;
    double least, most; /* the ratios where it is slower */
    const report_workload *last;
} duel;

typedef struct {
    const report_speed *speed;
    contestant all[MOST_CONTESTANTS];
    contestant *sound[MOST_CONTESTANTS]; /* those with a time and no fault, most wins first */
    guint count, sound_count;
    guint workloads, contested, doubtful; /* the last are contests that noise left open */
    GPtrArray *sentences;
} field;

static const report_timing *quoted(const report_workload *workload, const char *label) {
    const report_timing *timing = report_workload_find(workload, label, workload->n);
    return timing && !timing->error && !workload->is_roof ? timing : NULL;
}

static const char *fault_of(const report_speed *speed, const GPtrArray *runs, const char *label) {
    for (guint i = 0; i < speed->workloads->len; i++) {
        const GPtrArray *timings = ((const report_workload *)speed->workloads->pdata[i])->timings;
        for (guint j = 0; j < timings->len; j++) {
            const report_timing *timing = timings->pdata[j];
            if (timing->label == label && timing->error) return "went wrong in a benchmark";
        }
    }
    for (guint i = 0; i < runs->len; i++) {
        const GPtrArray *cells = ((const report_run *)runs->pdata[i])->cells;
        for (guint j = 0; j < cells->len; j++) {
            const report_cell *cell = cells->pdata[j];
            if (cell->impl == label && cell->totals.failed) return "fails the conformance check";
        }
    }
    return NULL;
}

static void score_workload(field *entered, const report_workload *workload) {
    const report_timing *timings[MOST_CONTESTANTS];
    guint present = 0;
    for (guint i = 0; i < entered->count; i++) {
        timings[i] = entered->all[i].fault ? NULL : quoted(workload, entered->all[i].label);
        present += timings[i] != NULL;
    }
    bool is_open = false, is_won = false;
    for (guint i = 0; i < entered->count; i++) {
        guint counts[STANDING_NOISY + 1] = {0};
        for (guint j = 0; timings[i] && j < entered->count; j++)
            if (j != i && timings[j]) counts[report_standing_of(timings[i], timings[j])]++;
        entered->all[i].timed += timings[i] != NULL;
        entered->all[i].losses += counts[STANDING_SLOWER] > 0;
        is_open |= counts[STANDING_NOISY] + counts[STANDING_UNSETTLED] > 0;
        if (present < 2 || counts[STANDING_FASTER] + 1 < present) continue;
        g_ptr_array_add(entered->all[i].wins, (void *)workload->name);
        is_won = true;
    }
    entered->workloads += present > 0;
    entered->contested += present > 1;
    entered->doubtful += is_open && !is_won;
}

static int strongest_first(const void *a, const void *b, G_GNUC_UNUSED void *unused) {
    const contestant *x = *(contestant *const *)a, *y = *(contestant *const *)b;
    if (x->wins->len != y->wins->len) return x->wins->len > y->wins->len ? -1 : 1;
    return x->losses != y->losses ? (int)x->losses - (int)y->losses : (int)y->timed - (int)x->timed;
}

static duel duel_of(const field *entered, const contestant *subject, const contestant *other) {
    duel found = {.least = INFINITY};
    for (guint i = 0; i < entered->speed->workloads->len; i++) {
        const report_workload *workload = entered->speed->workloads->pdata[i];
        const report_timing *own = quoted(workload, subject->label);
        const report_timing *theirs = quoted(workload, other->label);
        if (!own || !theirs) continue;
        const report_standing standing = report_standing_of(own, theirs);
        found.counts[standing]++;
        found.common++;
        found.last = workload;
        if (standing != STANDING_SLOWER) continue;
        found.least = fmin(found.least, own->seconds / theirs->seconds);
        found.most = fmax(found.most, own->seconds / theirs->seconds);
    }
    return found;
}

/* "mine is 11 times slower on scan.sum.i32 at 2^24". NULL if it is nowhere slower. */
static char *describe_deficit(const field *entered, const contestant *subject,
                              const contestant *leader) {
    const duel found = duel_of(entered, subject, leader);
    const guint slower = found.counts[STANDING_SLOWER];
    if (slower == 0) return NULL;
    const report_phrase least = report_ratio(found.least), most = report_ratio(found.most);
    GString *words = g_string_new(NULL);
    g_string_printf(words, "%s is %s", subject->label, least.text);
    if (!g_str_equal(least.text, most.text)) g_string_append_printf(words, " to %s", most.text);
    g_string_append(words, " times slower");
    if (leader != entered->sound[0] || subject->wins->len > 0)
        g_string_append_printf(words, " than %s", leader->label);
    if (found.common == 1)
        g_string_append_printf(words, " on %s at %s", found.last->name,
                               report_size(found.last->n).text);
    else if (slower == found.common)
        g_string_append_printf(words, " in each of the %u workloads that both ran", slower);
    else
        g_string_append_printf(words, " in %u of the %u workloads that both ran", slower,
                               found.common);
    return g_string_free(words, false);
}

static char *names_of(const char *const *names, guint count, const char *last_joint) {
    GString *words = g_string_new(NULL);
    for (guint i = 0; i < count; i++)
        report_append_item(words, i + 1 < count ? ", " : last_joint, names[i]);
    return g_string_free(words, false);
}

static void advise_by_workload(field *entered) {
    g_autoptr(GString) words = g_string_new(NULL);
    for (guint i = 0; i < entered->sound_count && entered->sound[i]->wins->len > 0; i++) {
        const GPtrArray *wins = entered->sound[i]->wins;
        g_autofree char *names =
            wins->len <= MOST_NAMED_WORKLOADS
                ? names_of((const char *const *)wins->pdata, wins->len, " and ")
                : g_strdup_printf("%u of the %u", wins->len, entered->contested);
        g_string_append_printf(words, "%s%s%s in %s", i ? ", and " : "", entered->sound[i]->label,
                               i ? "" : " is fastest", names);
    }
    sentence_add(entered->sentences, "Choose by workload: %s.",
                 words->len ? words->str : "none is ahead everywhere");
}

static void advise_any_of_the_level(field *entered) {
    const char *labels[MOST_CONTESTANTS];
    guint count = 0;
    for (guint i = 0; i < entered->sound_count; i++)
        if (entered->sound[i]->losses == 0) labels[count++] = entered->sound[i]->label;
    g_autofree char *names = names_of(labels, count, " or ");
    sentence_add(entered->sentences, "Use %s: they are level.", names);
}

/* Returns the contestant whose deficit the answer already gives, if any. */
static const contestant *advise_leader(field *entered) {
    const contestant *leader = entered->sound[0];
    for (guint i = 1; i < entered->sound_count; i++) {
        g_autofree char *deficit = describe_deficit(entered, entered->sound[i], leader);
        if (deficit == NULL) continue;
        sentence_add(entered->sentences, "Use %s%s: %s.", leader->label,
                     leader->timed < entered->workloads ? " for what it supports" : "", deficit);
        return entered->sound[i];
    }
    return NULL;
}

static char *describe_faults(const field *entered) {
    GString *words = g_string_new(NULL);
    for (guint i = 0; i < entered->count; i++) {
        const contestant *each = &entered->all[i];
        if (each->fault == NULL && each->timed > 0) continue;
        g_string_append_printf(words, "%s%s %s", words->len ? "; " : "", each->label,
                               each->fault ? each->fault
                                           : "ran none of the sizes that are compared");
    }
    return g_string_free(words, false);
}

/* The answer is for one size of each workload, and another may turn it round. */
static void note_other_sizes(field *entered, const contestant *leader, const contestant *other) {
    const report_timing *own = NULL, *theirs = NULL;
    for (guint i = 0; i < entered->speed->workloads->len; i++) {
        const report_workload *workload = entered->speed->workloads->pdata[i];
        for (guint j = 0; j < workload->timings->len && !workload->is_roof; j++) {
            const report_timing *a = workload->timings->pdata[j];
            if (a->label != other->label || a->n == workload->n) continue;
            const report_timing *b = report_workload_find(workload, leader->label, a->n);
            if (!b || report_standing_of(a, b) != STANDING_FASTER) continue;
            if (own && b->seconds / a->seconds <= theirs->seconds / own->seconds) continue;
            own = a;
            theirs = b;
        }
    }
    if (own)
        sentence_add(entered->sentences,
                     "At other sizes %s can be ahead of %s: it is %s on %s at %s.", other->label,
                     leader->label, report_standing_words(own, theirs).text, own->workload,
                     report_size(own->n).text);
}

static void add_details(field *entered, const contestant *already_told) {
    const contestant *leader = entered->sound[0];
    for (guint i = 1; i < entered->sound_count; i++) {
        const contestant *other = entered->sound[i];
        g_autofree char *behind = describe_deficit(entered, other, leader);
        g_autofree char *ahead = describe_deficit(entered, leader, other);
        if (behind && other != already_told) sentence_add(entered->sentences, "%s.", behind);
        if (ahead) sentence_add(entered->sentences, "%s.", ahead);
        note_other_sizes(entered, leader, other);
    }
    for (guint i = 0; i < entered->sound_count; i++) {
        const contestant *each = entered->sound[i];
        if (each->timed < entered->workloads)
            sentence_add(entered->sentences, "%s ran %u of the %u workloads.", each->label,
                         each->timed, entered->workloads);
    }
}

static bool is_noisy(const report_speed *speed) {
    for (guint i = 0; i < speed->benches->len; i++)
        if (((const report_bench *)speed->benches->pdata[i])->is_noisy) return true;
    return false;
}

static void advise(field *entered) {
    g_autofree char *faults = describe_faults(entered);
    GPtrArray *out = entered->sentences;
    if (entered->sound_count < 2) {
        sentence_add(out, "Use %s: %s.",
                     entered->sound_count ? entered->sound[0]->label : "none of them", faults);
        return;
    }
    const contestant *leader = entered->sound[0], *told = NULL;
    const bool has_answer = !is_noisy(entered->speed) && entered->contested > entered->doubtful;
    if (entered->contested == 0)
        sentence_add(out, "There is no winner: no two ran the same benchmark.");
    else if (!has_answer)
        sentence_add(out, "There is no winner: %s.",
                     is_noisy(entered->speed) ? "the run is noisy"
                                              : "the repetitions are too few or too noisy");
    else if (leader->losses > 0 || entered->sound[1]->wins->len > 0)
        advise_by_workload(entered);
    else if (leader->wins->len == 0 && entered->sound[1]->losses == 0)
        advise_any_of_the_level(entered);
    else
        told = advise_leader(entered);
    if (out->len == 0) advise_by_workload(entered);
    if (has_answer) add_details(entered, told);
    if (has_answer && entered->doubtful)
        sentence_add(out, "Noise leaves %s open.",
                     report_counted(entered->doubtful, "workload").text);
    if (*faults) sentence_add(out, "Left out: %s.", faults);
}

GPtrArray *report_advice(const report_speed *speed, const GPtrArray *runs) {
    field entered = {.speed = speed, .sentences = g_ptr_array_new_with_free_func(g_free)};
    if (speed->labels->len < 2 || speed->labels->len > MOST_CONTESTANTS) return entered.sentences;
    for (; entered.count < speed->labels->len; entered.count++) {
        const char *label = speed->labels->pdata[entered.count];
        entered.all[entered.count] = (contestant){
            .label = label, .fault = fault_of(speed, runs, label), .wins = g_ptr_array_new()};
    }
    for (guint i = 0; i < speed->workloads->len; i++)
        score_workload(&entered, speed->workloads->pdata[i]);
    for (guint i = 0; i < entered.count; i++)
        if (entered.all[i].timed > 0) entered.sound[entered.sound_count++] = &entered.all[i];
    g_qsort_with_data(entered.sound, (int)entered.sound_count, sizeof(void *), strongest_first,
                      NULL);
    advise(&entered);
    for (guint i = 0; i < entered.count; i++) g_ptr_array_unref(entered.all[i].wins);
    return entered.sentences;
}
