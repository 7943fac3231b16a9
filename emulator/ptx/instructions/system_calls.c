/* The functions that a GPU's driver supplies: printf, assert, malloc and free. */
#include "emulator/ptx/checks/unset.h"
#include "emulator/ptx/instructions/control.h"
#include "emulator/ptx/instructions/formats.h"
#include "emulator/ptx/machine/report.h"

#include <stdio.h>

enum { MOST_TEXT = 4096, MOST_WIDTH = 4096 };

static uint64_t argument(const warp *w, const instruction *in, int index, uint32_t lane) {
    return read_value(w->local.bytes + argument_offset(w, in, index, lane),
                      MIN(argument_size(w, in, index), 8));
}

static void set_result(warp *w, const instruction *in, uint32_t lane, uint64_t value) {
    const uint64_t offset = argument_offset(w, in, 0, lane), size = MIN(argument_size(w, in, 0), 8);
    memcpy(w->local.bytes + offset, &value, size);
    if (w->local.marks != NULL) memset(w->local.marks + offset, MARK_SET, size * sizeof(mark));
}

static uint64_t fetch(warp *w, const instruction *in, uint32_t lane, uint64_t address,
                      uint32_t size) {
    memory_access at;
    access_lane(&at, w, in, lane, address, size, size, ACCESS_READ);
    if (unset_lanes_read(&at) != 0)
        unset_report_use(w, in, lane, unset_read(&at, lane, 0, size).origin, "is printed");
    return read_value(access_bytes(&at, lane), size);
}

static void fetch_text(warp *w, const instruction *in, uint32_t lane, uint64_t address,
                       char text[MOST_TEXT]) {
    size_t length = 0;
    while (length < MOST_TEXT - 1 &&
           (text[length] = (char)fetch(w, in, lane, address + length, 1)) != '\0')
        length++;
    text[length] = '\0';
}

/* The values of one call of printf lie one after another, each aligned to its size. */
typedef struct value_list {
    warp *warp;
    const instruction *in;
    uint32_t lane;
    uint64_t address;
    int taken;
} value_list;

static uint64_t next_value(value_list *values, uint32_t size) {
    values->address = round_up(values->address, size) + size;
    values->taken++;
    return fetch(values->warp, values->in, values->lane, values->address - size, size);
}

static const char *parse_width(const char *at, value_list *values, int *width) {
    char *end = (char *)at + 1;
    const int64_t given =
        *at == '*' ? (int32_t)next_value(values, 4) : g_ascii_strtoll(at, &end, 10);
    *width = (int)CLAMP(given, -MOST_WIDTH, MOST_WIDTH);
    return end;
}

/* Prints one conversion, which starts after its "%". The host's format is built from checked parts.
 */
static const char *print_conversion(const char *at, value_list *values) {
    const int flag_count = (int)strspn(at, "-+ #0");
    const char *flags = at;
    int width, precision = -1;
    at = parse_width(at + flag_count, values, &width);
    if (*at == '.') at = parse_width(at + 1, values, &precision);
    const size_t size_length = strspn(at, "hlzjt");
    const bool is_long = size_length > 0 && *at != 'h';
    const char kind = at[size_length];
    if (kind == '\0') return at + size_length;

    const bool is_integer = strchr("diouxX", kind) != NULL;
    char format[32];
    g_snprintf(format, sizeof format, "%%%.*s*.*%.*s%c", MIN(flag_count, 8), flags,
               is_integer ? (int)MIN(size_length, 2) : 0, is_long ? "ll" : "hh", kind);
    if (is_integer && is_long) {
        printf(format, width, precision, next_value(values, 8));
    } else if (is_integer || kind == 'c') {
        printf(format, width, precision, (uint32_t)next_value(values, 4));
    } else if (strchr("aAeEfFgG", kind) != NULL) {
        printf(format, width, precision, as_f64(next_value(values, 8)));
    } else if (kind == 'p') {
        printf(format, width, precision, GSIZE_TO_POINTER(next_value(values, 8)));
    } else if (kind == 's') {
        char text[MOST_TEXT] = "(null)";
        const uint64_t address = next_value(values, 8);
        if (address != 0) fetch_text(values->warp, values->in, values->lane, address, text);
        printf(format, width, precision, text);
    } else {
        putchar(kind);
    }
    return at + size_length + 1;
}

static void print(warp *w, const instruction *in, lane_mask lanes) {
    FOR_LANES(lane, lanes) {
        char format[MOST_TEXT];
        fetch_text(w, in, lane, argument(w, in, 1, lane), format);
        value_list values = {w, in, lane, argument(w, in, 2, lane), 0};
        for (const char *at = format; *at != '\0';) {
            const size_t plain = strcspn(at, "%");
            fwrite(at, 1, plain, stdout);
            at = at[plain] == '%' ? print_conversion(at + plain + 1, &values) : at + plain;
        }
        set_result(w, in, lane, values.taken);
    }
}

static void fail_assertion(warp *w, const instruction *in, lane_mask lanes) {
    const uint32_t lane = FIRST_LANE(lanes);
    char condition[MOST_TEXT];
    fetch_text(w, in, lane, argument(w, in, 0, lane), condition);
    report_lane(w, in, lane, "failed assertion", "finds that `%s` is false", condition);
}

static const char heap_name[] = "memory from a kernel's malloc";

static void allocate(warp *w, const instruction *in, lane_mask lanes) {
    FOR_LANES(lane, lanes) {
        region *made = memory_allocate(argument(w, in, 1, lane), REGION_DEVICE, CONTENTS_UNSET);
        if (made != NULL) made->name = heap_name;
        set_result(w, in, lane, made != NULL ? made->address : 0);
    }
}

static void release(warp *w, const instruction *in, lane_mask lanes) {
    FOR_LANES(lane, lanes) {
        const uint64_t address = argument(w, in, 0, lane);
        if (address == 0) continue;
        region *found = memory_find(address);
        if (found == NULL || found->name != heap_name || found->address != address) {
            report_lane(w, in, lane, "bad free", "frees what no kernel's malloc returned");
        }
        if (found->is_freed)
            report_lane(w, in, lane, "use after free", "frees the same memory twice");
        memory_free(found);
    }
}

handler *system_call_find(const char *name, const instruction *call) {
    static const struct {
        const char *name;
        int argument_count; /* with the result */
        handler *execute;
    } calls[] = {{"vprintf", 3, print},
                 {"__assertfail", 5, fail_assertion},
                 {"malloc", 2, allocate},
                 {"free", 1, release}};
    for (size_t i = 0; i < G_N_ELEMENTS(calls); i++) {
        if (strcmp(calls[i].name, name) == 0 && calls[i].argument_count == argument_count(call))
            return calls[i].execute;
    }
    return NULL;
}
