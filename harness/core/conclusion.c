#include "harness/core/conclusion.h"

#include <inttypes.h>

const char *const warning_kind_names[] = {"thin", "coverage", "plugin", "run", NULL};

/* A pass is thin with fewer cases than this, or with none past this many elements: too few to
 * leave a warp or a vector. Under --match, it must also be the plug-in that declined the rest. */
enum { FEWEST_PASSES = 30, FEWEST_ELEMENTS = 32, OFFERED_PER_PASS = 100 };

/* What the user asked for, which decides how much a pass should have covered. */
typedef struct scope {
    bool is_sweep;    /* a whole suite of many cases, and not a few that were picked */
    bool is_narrowed; /* by --match, or to a checker's sample */
    bool ran_out_of_time;
} scope;

conclusion conclusion_new(void) {
    conclusion made = {.coverage = g_array_new(false, false, sizeof(coverage)),
                       .problems = g_ptr_array_new_with_free_func(g_free),
                       .gaps = g_ptr_array_new_with_free_func(g_free)};
    for (int kind = 0; kind < WARNING_KINDS; kind++)
        made.warnings[kind] = g_ptr_array_new_with_free_func(g_free);
    return made;
}

void conclusion_clear(conclusion *reached) {
    g_clear_pointer(&reached->coverage, g_array_unref);
    g_clear_pointer(&reached->problems, g_ptr_array_unref);
    g_clear_pointer(&reached->gaps, g_ptr_array_unref);
    for (int kind = 0; kind < WARNING_KINDS; kind++)
        g_clear_pointer(&reached->warnings[kind], g_ptr_array_unref);
}

void sentence_add(GPtrArray *sentences, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *sentence = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    if (!g_ptr_array_find_with_equal_func(sentences, sentence, g_str_equal, NULL)) {
        g_ptr_array_add(sentences, g_steal_pointer(&sentence));
    }
}

/* NULL if the passes are enough to go on. */
static char *why_thin(const coverage *covered, scope asked) {
    const tally *counted = &covered->tally;
    const int64_t passes = counted->counts[STATUS_PASS], offered = tally_offered(counted);
    if (passes == 0 || tally_failures(counted) > counted->expected) return NULL;
    if (counted->weak > 0 && counted->weak + tally_ran(counted) - counted->nonempty >= passes) {
        return g_strdup("zeros would pass every one of its cases");
    }
    if (asked.is_sweep && asked.ran_out_of_time && passes < FEWEST_PASSES)
        return g_strdup_printf("the time budget allowed only %" PRId64 " passes", passes);
    if (!asked.is_sweep || (asked.is_narrowed && passes * OFFERED_PER_PASS > offered)) return NULL;
    if (counted->nonempty == 0) return g_strdup("only empty cases ran");
    if (passes < FEWEST_PASSES && passes < offered) {
        return g_strdup_printf("only %" PRId64 " of %" PRId64 " cases passed", passes, offered);
    }
    if (covered->largest <= FEWEST_ELEMENTS && covered->largest_offered > FEWEST_ELEMENTS) {
        return g_strdup_printf("no case of over %" PRId64 " elements passed", covered->largest);
    }
    return counted->counts[STATUS_SKIPPED] > passes
               ? g_strdup("more cases were skipped than passed")
               : NULL;
}

static const char *skip_reason_of(const coverage *covered) {
    return covered->skip_reason ? covered->skip_reason : "no reason was given";
}

/* One sentence for all of an implementation's operations that skip for the same reason. */
static void warn_of_skips(conclusion *reached, const coverage *covered) {
    g_autoptr(GString) names = g_string_new(NULL);
    int64_t skipped = 0;
    for (guint i = 0; i < reached->coverage->len; i++) {
        const coverage *each = &g_array_index(reached->coverage, coverage, i);
        if (strcmp(each->impl, covered->impl) != 0 || each->tally.counts[STATUS_SKIPPED] == 0 ||
            tally_ran(&each->tally) == 0 ||
            strcmp(skip_reason_of(each), skip_reason_of(covered)) != 0) {
            continue;
        }
        g_string_append_printf(names, "%s%s", names->len ? ", " : "", each->op);
        skipped += each->tally.counts[STATUS_SKIPPED];
    }
    sentence_add(reached->warnings[WARNING_COVERAGE], "%s %s: %" PRId64 " case%s skipped (%s)",
                 covered->impl, names->str, skipped, skipped == 1 ? " was" : "s were",
                 skip_reason_of(covered));
}

static void weigh_operation(conclusion *reached, const coverage *covered, scope asked) {
    const tally *counted = &covered->tally;
    const int64_t skipped = counted->counts[STATUS_SKIPPED];
    if (skipped > 0 && tally_ran(counted) == 0) {
        sentence_add(reached->gaps,
                     "no case ran of %s on %s, which accepts it (%" PRId64 " skipped: %s)",
                     covered->op, covered->impl, skipped, skip_reason_of(covered));
    } else if (skipped > 0) {
        warn_of_skips(reached, covered);
    }
    /* Any suite has a few weak passes, such as its cases of zeros, which only the author of a
     * definition can do anything about. Many leave a gap in the coverage. */
    const bool is_gap = counted->weak > counted->counts[STATUS_PASS] / 4;
    g_autofree char *thinness = why_thin(covered, asked);
    if (thinness) {
        sentence_add(reached->warnings[WARNING_THIN], "the pass of %s %s proves little: %s",
                     covered->impl, covered->op, thinness);
    } else if (is_gap || (counted->weak > 0 && covered->claims_types)) {
        sentence_add(reached->warnings[is_gap ? WARNING_COVERAGE : WARNING_RUN],
                     "%s %s: %" PRId64 " of the passes prove little: zeros would pass them too",
                     covered->impl, covered->op, counted->weak);
    }
    g_autofree char *unchecked = type_set_describe(covered->declared_types & ~covered->ran_types);
    if (covered->claims_types && asked.is_sweep && !asked.is_narrowed && covered->ran_types &&
        *unchecked) {
        sentence_add(reached->warnings[WARNING_COVERAGE],
                     "%s %s is declared for %s, on which no case ran", covered->impl, covered->op,
                     unchecked);
    }
}

/* A back end that nobody named may have nothing to do, as long as another has. */
static void weigh_impl(conclusion *reached, const json_t *entry, bool is_cut_short) {
    const char *label = json_member_text(entry, "impl");
    coverage all = {0};
    for (guint i = 0; i < reached->coverage->len; i++) {
        const coverage *each = &g_array_index(reached->coverage, coverage, i);
        if (strcmp(each->impl, label) == 0) coverage_merge(&all, each);
    }
    if (tally_ran(&all.tally) > 0 || all.tally.counts[STATUS_SKIPPED] > 0) return;
    if (is_cut_short && tally_offered(&all.tally) == 0) return;
    const bool is_needed =
        json_is_true(json_object_get(entry, "named")) || tally_ran(&reached->tally) == 0;
    const char *reason = all.decline_reason;
    sentence_add(is_needed ? reached->gaps : reached->warnings[WARNING_COVERAGE],
                 "no case ran on %s: %s%s%s%s", label,
                 tally_offered(&all.tally) ? "it supports none of the cases"
                                           : "no case matches the selection",
                 reason ? " (the first reason: " : "", reason ? reason : "", reason ? ")" : "");
}

void conclusion_weigh(conclusion *reached, const json_t *header, bool is_whole) {
    const json_t *plan = json_object_get(header, "plan"), *entry = NULL;
    const scope asked = {
        .is_sweep = is_whole && word_find(WORDS("case", "vectors", "huge"),
                                          json_member_text(plan, "suite")) < 0,
        .is_narrowed =
            json_array_size(json_object_get(plan, "match")) > 0 || json_object_get(plan, "checker"),
        .ran_out_of_time = reached->ran_out_of_time,
    };
    const bool is_cut_short = reached->gaps->len > 0; /* and that says why nothing ran */
    for (guint i = 0; i < reached->coverage->len; i++) {
        const coverage *each = &g_array_index(reached->coverage, coverage, i);
        tally_add(&reached->tally, &each->tally);
        weigh_operation(reached, each, asked);
    }
    size_t index = 0;
    json_array_foreach(json_object_get(header, "impls"), index, entry) {
        weigh_impl(reached, entry, is_cut_short);
    }

    const bool has_run = tally_ran(&reached->tally) > 0;
    if (!has_run && reached->gaps->len == 0) sentence_add(reached->gaps, "no case ran");
    const bool has_failed = tally_failures(&reached->tally) > reached->tally.expected ||
                            (has_run && reached->problems->len > 0);
    reached->state = has_failed               ? RUN_FAILED
                     : reached->gaps->len > 0 ? RUN_NOT_CHECKED
                                              : RUN_PASSED;
}

static json_t *sentences_to_json(const GPtrArray *sentences) {
    json_t *array = json_array();
    for (guint i = 0; i < sentences->len; i++)
        json_array_append_new(array, json_text(sentences->pdata[i]));
    return array;
}

json_t *conclusion_to_json(const conclusion *reached) {
    json_t *problems = sentences_to_json(reached->problems),
           *gaps = sentences_to_json(reached->gaps);
    json_t *warnings = json_array(), *covered = json_array();
    if (reached->state == RUN_NOT_CHECKED) json_array_extend(problems, gaps);
    for (int kind = 0; kind < WARNING_KINDS; kind++) {
        for (guint i = 0; i < reached->warnings[kind]->len; i++) {
            json_array_append_new(warnings,
                                  json_pack("{ss so}", "kind", warning_kind_names[kind], "text",
                                            json_text(reached->warnings[kind]->pdata[i])));
        }
    }
    for (guint i = 0; i < reached->coverage->len; i++) {
        json_array_append_new(covered,
                              coverage_to_json(&g_array_index(reached->coverage, coverage, i)));
    }
    return json_pack("{si sb so so so so}", "exit", reached->state, "thin",
                     conclusion_is_thin(reached), "problems", problems, "gaps", gaps, "warnings",
                     warnings, "coverage", covered);
}
