#include "perf/plan.h"

#include "harness/core/size.h"
#include "perf/sized_workload.h"

#include <inttypes.h>
#include <math.h>

enum { DEFAULT_REPETITIONS = 9, LEAST_POWER = 10, MOST_POWER = 28 };

#define TWO_TO(power) (INT64_C(1) << (power))

/* The preset times each operation's main workloads at these sizes, and the others at one. */
static const int64_t preset_sizes[] = {TWO_TO(10),     TWO_TO(13), TWO_TO(16) - 1, TWO_TO(16),
                                       TWO_TO(16) + 1, TWO_TO(19), TWO_TO(22),     TWO_TO(24)};
static const int64_t PRESET_VARIANT_SIZE = TWO_TO(22);

/* The full matrix has every power of two, and both neighbours of these. */
static const int boundary_powers[] = {10, 12, 16, 20, 24};

bench_plan bench_plan_new(void) {
    return (bench_plan){.workloads = g_ptr_array_new(),
                        .sizes = g_array_new(false, false, sizeof(int64_t)),
                        .repetitions = DEFAULT_REPETITIONS};
}

void bench_plan_clear(bench_plan *plan) {
    g_clear_pointer(&plan->workloads, g_ptr_array_unref);
    g_clear_pointer(&plan->sizes, g_array_unref);
}

static bool ask_for_case(const operation *op, GError **error) {
    enum { EXAMPLE_EXTENT = 1024 };
    test_case example = {.request = request_of(op)};
    example.request.batch_rank = op->signature.has_batch ? MAX(op->least_batch_rank, 1) : 0;
    for (int i = 0; i < example.request.batch_rank; i++) example.request.batch[i] = 1;
    for (int i = 0; i < op->signature.extent_count; i++)
        example.request.extents[i] = op->signature.extent_count > 3 ? 32 : EXAMPLE_EXTENT;
    g_autofree char *id = request_complete(&example.request, NULL) ? case_id(&example) : NULL;
    return set_error(error, "%s has no workloads of its own: give --workload a case id%s%s",
                     op->name, id ? ", such as " : "", id ? id : "");
}

bool bench_plan_add_workloads(bench_plan *to, const char *name, GError **error) {
    if (strpbrk(name, "/:")) {
        g_autofree char *id = g_strdelimit(g_strdup(name), ":", '/');
        const workload *given = case_workload_parse(id, error);
        if (given) g_ptr_array_add(to->workloads, (void *)given);
        return given != NULL;
    }
    const guint before = to->workloads->len;
    for (int i = 0; workload_at(i); i++) {
        const workload *each = workload_at(i);
        if (word_find(WORDS(each->name, workload_operation(each)->name), name) >= 0) {
            g_ptr_array_add(to->workloads, (void *)each);
        }
    }
    if (to->workloads->len > before) return true;
    if (operation_named(name)) return ask_for_case(operation_named(name), error);
    return set_error(error, "unknown workload '%s': `seam bench --help` lists them", name);
}

static bool check_open_case(const bench_plan *plan, const workload *work, GError **error) {
    if (plan->sizes->len == 0) return set_error(error, "give --size for the @ in %.200s", work->id);
    for (guint i = 0; i < plan->sizes->len; i++) {
        test_case sized;
        if (!case_workload_at_size(work, g_array_index(plan->sizes, int64_t, i), &sized, error))
            return false;
    }
    return true;
}

bool bench_plan_check(const bench_plan *plan, GError **error) {
    for (int i = 0; i < operation_count() && plan->workloads->len == 0; i++) {
        if (operation_at(i)->origin.path) return ask_for_case(operation_at(i), error);
    }
    bool has_open_size = plan->workloads->len == 0;
    for (guint i = 0; i < plan->workloads->len; i++) {
        const workload *each = plan->workloads->pdata[i];
        if (workload_case(each)) continue;
        if (workload_is_case(each) && !check_open_case(plan, each, error)) return false;
        has_open_size = true;
    }
    return has_open_size || (plan->sizes->len == 0 && !plan->is_full) ||
           set_error(error, "a case id has its own size: leave out --size and --full, or write "
                            "@ for the extent that --size sets");
}

uint64_t bench_plan_named_ops(const bench_plan *plan) {
    uint64_t named = 0;
    for (guint i = 0; i < plan->workloads->len; i++) {
        const int index = operation_index(workload_operation(plan->workloads->pdata[i]));
        if (index >= 0) named |= UINT64_C(1) << index;
    }
    return named;
}

bool bench_plan_asks_for(const bench_plan *plan, const workload *work) {
    return work != workload_copy() || g_ptr_array_find(plan->workloads, work, NULL);
}

bool bench_plan_add_size(bench_plan *to, const char *text, GError **error) {
    double size = 0;
    if (!size_parse(text, &size)) {
        return set_error(error, "'%s' is not a size: write 16777216, 2^24, 2^24+1 or 10x2^24",
                         text);
    }
    if (!(size >= 1 && size <= exp2(SIZE_LIMIT_POWER))) {
        return set_error(error, "a size must be from 1 to 2^%d, not %s", SIZE_LIMIT_POWER, text);
    }
    g_array_append_vals(to->sizes, &(int64_t){(int64_t)size}, 1);
    return true;
}

static int compare_sizes(const void *left, const void *right) {
    const int64_t a = *(const int64_t *)left, b = *(const int64_t *)right;
    return (a > b) - (a < b);
}

static void add_full_sizes(GArray *sizes) {
    for (int power = LEAST_POWER; power <= MOST_POWER; power++) {
        g_array_append_vals(sizes, &(int64_t){TWO_TO(power)}, 1);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(boundary_powers); i++) {
        const int64_t boundary = TWO_TO(boundary_powers[i]),
                      beside[] = {boundary - 1, boundary + 1};
        g_array_append_vals(sizes, beside, G_N_ELEMENTS(beside));
    }
}

GArray *bench_plan_sizes(const bench_plan *plan) {
    GArray *sizes = g_array_copy(plan->sizes);
    if (sizes->len == 0 && plan->is_full) add_full_sizes(sizes);
    if (sizes->len == 0) g_array_append_vals(sizes, preset_sizes, G_N_ELEMENTS(preset_sizes));
    g_array_sort(sizes, compare_sizes);
    for (guint i = sizes->len - 1; i > 0; i--) {
        if (g_array_index(sizes, int64_t, i) == g_array_index(sizes, int64_t, i - 1)) {
            g_array_remove_index(sizes, i);
        }
    }
    return sizes;
}

bool bench_plan_includes(const bench_plan *plan, const workload *work, int64_t n) {
    if (plan->workloads->len > 0) return g_ptr_array_find(plan->workloads, work, NULL);
    return work->is_main || plan->is_full || (plan->sizes->len == 0 && n == PRESET_VARIANT_SIZE);
}

void size_append(GString *text, int64_t n) {
    const int power = (int)lround(log2((double)n));
    const int64_t beside = n - TWO_TO(power);
    if (power < LEAST_POWER || ABS(beside) > 1) {
        g_string_append_printf(text, "%" PRId64, n);
    } else {
        g_string_append_printf(text, "2^%d%s", power, beside > 0 ? "+1" : beside < 0 ? "-1" : "");
    }
}
