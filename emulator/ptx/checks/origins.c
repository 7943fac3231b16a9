/* Where unset values came from. Marks outlive launches, so each has its report ready. */
#include "emulator/ptx/checks/unset.h"
#include "emulator/ptx/machine/report.h"

typedef struct origin_key {
    const instruction *in;
    const void *what, *name;
} origin_key;

typedef struct origin {
    char *report;
    bool is_stored;
    bool is_read; /* its report has the line that took it from memory, or needs none */
} origin;

static origin origins[UINT16_MAX + 1] = {
    [MARK_NEVER_WRITTEN] = {"unset value: it comes from memory that nothing has written", false}};
static uint32_t origin_count = MARK_NEVER_WRITTEN + 1;
static GHashTable *marks_by_key;
uint64_t unset_results_stored;

static guint hash_key(const void *pointer) {
    const origin_key *key = pointer;
    return (guint)(((uintptr_t)key->in * 31 + (uintptr_t)key->what) * 31 + (uintptr_t)key->name);
}

static gboolean keys_are_equal(const void *a, const void *b) {
    return memcmp(a, b, sizeof(origin_key)) == 0;
}

/* MARK_SET if it is new. Once the marks run out, all new origins are nameless. */
static mark find_mark(const origin_key *key) {
    if (marks_by_key == NULL)
        marks_by_key = g_hash_table_new_full(hash_key, keys_are_equal, g_free, NULL);
    const mark known = GPOINTER_TO_UINT(g_hash_table_lookup(marks_by_key, key));
    return known == MARK_SET && origin_count == G_N_ELEMENTS(origins) ? MARK_NEVER_WRITTEN : known;
}

static mark add_mark(const origin_key *key, GString *report, origin added) {
    added.report = g_string_free(report, false);
    origins[origin_count] = added;
    g_hash_table_insert(marks_by_key, g_memdup2(key, sizeof *key), GUINT_TO_POINTER(origin_count));
    return origin_count++;
}

/* Threads that leave early are a common reason for holes in shared memory. */
static void append_exits(GString *report, const warp *w, const instruction *in) {
    const block *b = w->block;
    for (uint32_t i = 0; i < b->exit_count; i++) {
        if (b->exits[i].at >= in) continue;
        report_line(report, w->launch->kernel, b->exits[i].at, "%s had returned here",
                    name_thread(w->launch, b->number, b->exits[i].thread).text);
    }
}

mark origin_new(const warp *w, const instruction *in, const char *before, const char *name,
                const char *after) {
    const origin_key key = {in, before, name};
    const mark known = find_mark(&key);
    if (known != MARK_SET) return known;
    GString *report = g_string_new(NULL);
    report_line(report, w->launch->kernel, in, "unset value: %s%s%s", before, name, after);
    if (in->space != SPACE_GLOBAL && in->space != SPACE_LOCAL) append_exits(report, w, in);
    return add_mark(&key, report, (origin){.is_read = in->result_count > 0});
}

mark origin_read(const memory_access *at, mark source) {
    if (source == MARK_NEVER_WRITTEN)
        return origin_new(at->warp, at->in, "this reads ", at->region->name,
                          " where nothing has been written");
    if (source == MARK_SET || origins[source].is_read || at->in->result_count == 0) return source;
    const origin_key key = {at->in, &origins[source], NULL};
    const mark known = find_mark(&key);
    if (known != MARK_SET) return known;
    GString *report = g_string_new(origins[source].report);
    report_line(report, at->warp->launch->kernel, at->in, "it is read here");
    return add_mark(&key, report, (origin){.is_read = true});
}

mark origin_stored(const warp *w, const instruction *in, mark source) {
    unset_results_stored++;
    if (origins[source].is_stored) return source;
    const origin_key key = {in, &origins[source], NULL};
    const mark known = find_mark(&key);
    if (known != MARK_SET) return known;
    GString *report = g_string_new(origins[source].report);
    report_line(report, w->launch->kernel, in, "the value is stored here, and reaches a result");
    return add_mark(&key, report, (origin){.is_stored = true, .is_read = true});
}

const char *origin_report(mark source) { return origins[source].report; }

void origins_forget_instructions(void) {
    if (marks_by_key != NULL) g_hash_table_remove_all(marks_by_key);
}

const char *unset_result_in(const region *r, uint64_t offset, uint64_t size) {
    if (!r->holds_unset_results || r->marks == NULL) return NULL;
    for (const mark *each = r->marks + offset; each < r->marks + offset + size; each++) {
        if (origins[*each].is_stored) return origins[*each].report;
    }
    return NULL;
}
