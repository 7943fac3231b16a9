#include "emulator/ptx/machine/report.h"

#include <inttypes.h>

enum { MOST_SITES = 6 };

static const location *next_user_location(const kernel *decoded, uint32_t number) {
    while (number != 0) {
        const location *at = kernel_location(decoded, number);
        if (at->file != NULL && at->line != 0 && !at->is_library) return at;
        number = at->caller;
    }
    return NULL;
}

const location *user_location(const kernel *decoded, const instruction *in) {
    return next_user_location(decoded, in->location);
}

static bool is_intrinsic(const location *at) {
    return strstr(at->file, "_intrinsics.") != NULL || strstr(at->file, "_functions.hpp") != NULL;
}

static void append_library_place(GString *report, const kernel *decoded, const instruction *in) {
    const location *at = kernel_location(decoded, in->location);
    if (at->file == NULL) {
        g_string_append_printf(report, "%s:%zu", at->module->name,
                               line_number_at(at->module->text, in->position));
        return;
    }
    while (is_intrinsic(at) && at->caller != 0 &&
           kernel_location(decoded, at->caller)->file != NULL) {
        at = kernel_location(decoded, at->caller);
    }
    append_place(report, at->file, at->line);
}

void report_line(GString *report, const kernel *decoded, const instruction *in, const char *format,
                 ...) {
    if (report->len > 0) g_string_append_c(report, '\n');
    const location *at = user_location(decoded, in);
    if (at != NULL) {
        append_place(report, at->file, at->line);
    } else {
        append_library_place(report, decoded, in);
    }
    g_string_append(report, ": ");
    va_list arguments;
    va_start(arguments, format);
    g_string_append_vprintf(report, format, arguments);
    va_end(arguments);
    for (int shown = 0; at != NULL && shown < MOST_SITES; shown++) {
        const location *caller = next_user_location(decoded, at->caller);
        if (caller != NULL && (caller->line != at->line || caller->file != at->file)) {
            g_string_append_c(report, '\n');
            append_place(report, caller->file, caller->line);
            g_string_append(report, ":   called from here");
        }
        at = caller;
    }
}

thread_name name_thread(const launch *l, uint64_t block_number, uint32_t thread) {
    const uint32_t *size = l->shape.block, *grid = l->shape.grid;
    thread_name name;
    g_snprintf(name.text, sizeof name.text, "thread (%u,%u,%u) of block (%u,%u,%u)",
               thread % size[0], thread / size[0] % size[1], thread / size[0] / size[1],
               (unsigned)(block_number % grid[0]), (unsigned)(block_number / grid[0] % grid[1]),
               (unsigned)(block_number / grid[0] / grid[1]));
    return name;
}

thread_name name_lane(const warp *w, uint32_t lane) {
    return name_thread(w->launch, w->block->number, thread_of(w, lane));
}

void report_end(launch *l, const warp *w, uint32_t lane, GString *report) {
    if (w != NULL) report_calls(report, w, lane);
    char *name = name_of_function(l->kernel->function->name);
    const uint32_t *size = l->shape.block, *grid = l->shape.grid;
    g_string_append_printf(report,
                           "\nin the kernel %s, with a grid of (%u,%u,%u) and blocks of (%u,%u,%u)",
                           name, grid[0], grid[1], grid[2], size[0], size[1], size[2]);
    g_free(name);
    escape_with(&l->way_out, ERROR_FINDING, g_string_free(report, false));
}

void report_lane(const warp *w, const instruction *in, uint32_t lane, const char *kind,
                 const char *format, ...) {
    char text[1024];
    va_list arguments;
    va_start(arguments, format);
    g_vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    GString *report = g_string_new(NULL);
    report_line(report, w->launch->kernel, in, "%s: %s %s", kind, name_lane(w, lane).text, text);
    report_end(w->launch, w, lane, report);
}

typedef struct site_list {
    const instruction *sites[MOST_SITES];
    int count;
} site_list;

static bool add_site(site_list *seen, const instruction *in) {
    for (int i = 0; i < seen->count; i++) {
        if (seen->sites[i] == in) return false;
    }
    if (seen->count == MOST_SITES) return false;
    seen->sites[seen->count++] = in;
    return true;
}

static void append_waiting_lanes(GString *report, const warp *w, lane_mask lanes, site_list *seen) {
    FOR_LANES(lane, lanes) {
        const instruction *in = w->parked_at[lane];
        if (!add_site(seen, in)) continue;
        const char *kind = report->len == 0 ? "deadlock: " : "";
        if (w->at_collective & LANE_BIT(lane)) {
            report_line(report, w->launch->kernel, in,
                        "%s%s waits here for lanes of its warp that never come with the same mask",
                        kind, name_lane(w, lane).text);
        } else {
            report_line(report, w->launch->kernel, in, "%s%s waits at this barrier", kind,
                        name_lane(w, lane).text);
        }
    }
}

static void append_waiting(GString *report, const launch *l, const block *b, site_list *seen) {
    for (const warp *w = b->warps; w < b->warps + l->warp_count; w++)
        append_waiting_lanes(report, w, w->at_collective, seen);
    for (const warp *w = b->warps; w < b->warps + l->warp_count; w++)
        append_waiting_lanes(report, w, w->live & ~w->ready, seen);
}

void report_stuck_block(launch *l, const block *b) {
    GString *report = g_string_new(NULL);
    append_waiting(report, l, b, &(site_list){0});
    report_end(l, NULL, 0, report);
}

void report_endless_spin(launch *l, uint64_t unstarted_blocks) {
    GString *report = g_string_new(NULL);
    site_list seen = {0};
    for (uint32_t i = 0; i < l->resident_count; i++) {
        const block *b = l->resident[i];
        for (const warp *w = b->warps; w < b->warps + l->warp_count; w++) {
            if (w->ready == 0 || w->spins_at == NULL || !add_site(&seen, w->spins_at)) continue;
            const bool is_first = report->len == 0;
            report_line(report, l->kernel, w->spins_at, "%s%s spins here%s",
                        is_first ? "deadlock: " : "", name_lane(w, FIRST_LANE(w->ready)).text,
                        is_first ? ", and no resident block makes progress" : "");
        }
    }
    for (uint32_t i = 0; i < l->resident_count; i++)
        append_waiting(report, l, l->resident[i], &seen);
    if (unstarted_blocks > 0) {
        g_string_append_printf(report, "\n%" PRIu64 " blocks cannot start", unstarted_blocks);
        g_string_append_printf(report, ", since %u fill the device", l->resident_count);
        g_string_append(report, ": see the option multiprocessors");
    }
    report_end(l, NULL, 0, report);
}
