/* What can be told from a function's code without running it. */
#include "emulator/ptx/parse/decoder.h"

enum { MOST_PASSES = 64 };

static bool mark_deciding(bool *decides, const operand *used) {
    if (used->row < FIRST_VIRTUAL_ROW || decides[used->row - FIRST_VIRTUAL_ROW]) return false;
    return decides[used->row - FIRST_VIRTUAL_ROW] = true;
}

static bool result_decides(const instruction *in, const bool *decides) {
    for (int r = 0; r < in->result_count; r++) {
        const int32_t number = in->results[r].row - FIRST_VIRTUAL_ROW;
        if (number >= 0 && decides[number]) return true;
    }
    return false;
}

/* Marks the registers whose values can reach the condition of a branch. One that is passed to a
 * function or kept in local memory is lost from sight, so it counts too. */
static void find_deciding_registers(const instruction *code, uint32_t count, bool *decides) {
    bool has_changed = true;
    for (int pass = 0; has_changed && pass < MOST_PASSES; pass++) {
        has_changed = false;
        for (const instruction *in = code + count; in-- != code;) {
            const role what = in->opcode->role;
            has_changed |= mark_deciding(decides, &in->guard);
            const bool is_lost = what == ROLE_STORE && in->space == SPACE_LOCAL;
            if (!is_lost && !result_decides(in, decides)) continue;
            const bool has_address = what == ROLE_LOAD || what == ROLE_STORE || what == ROLE_ATOMIC;
            for (int s = has_address; s < in->source_count; s++)
                has_changed |= mark_deciding(decides, &in->sources[s]);
        }
    }
}

static void *address_key(const instruction *in) {
    return GSIZE_TO_POINTER((uint64_t)(uint32_t)in->sources[0].row << 32 |
                            (uint32_t)in->sources[0].offset);
}

/* CUDA has no word for "this load looks at a flag". A load whose value decides a branch may; any
 * other only fetches data, volatile or not, and must be ordered after the data's writer. */
void find_polling_loads(instruction *code, uint32_t count, uint32_t register_count) {
    g_autofree bool *decides = g_new0(bool, register_count + 1);
    find_deciding_registers(code, count, decides);
    g_autoptr(GHashTable) updated = g_hash_table_new(NULL, NULL);
    for (const instruction *in = code; in < code + count; in++) {
        if (in->opcode->role == ROLE_ATOMIC) g_hash_table_add(updated, address_key(in));
    }
    for (instruction *in = code; in < code + count; in++) {
        const role what = in->opcode->role;
        if (what != ROLE_LOAD && what != ROLE_ATOMIC) continue;
        const bool is_tested = result_decides(in, decides);
        if (in->strength != STRENGTH_PLAIN) {
            in->polls = is_tested;
            if (HAS(in, volatile) && !is_tested) in->strength = STRENGTH_PLAIN;
        } else if (is_tested &&
                   (in->space != SPACE_SHARED || g_hash_table_contains(updated, address_key(in)))) {
            in->strength = STRENGTH_PEEK; /* as before a loop of atomicCAS */
        }
    }
}

static bool *find_reachable(const kernel *decoded, uint32_t start) {
    bool *is_reached = g_new0(bool, decoded->code->len + 1);
    g_autoptr(GArray) pending = g_array_new(false, false, sizeof(uint32_t));
    g_array_append_val(pending, start);
    for (guint i = 0; i < pending->len; i++) {
        for (uint32_t at = g_array_index(pending, uint32_t, i); !is_reached[at]; at++) {
            const instruction *in = kernel_code(decoded) + at;
            is_reached[at] = true;
            if (in->opcode->role == ROLE_BRANCH) g_array_append_val(pending, in->detail);
            const bool leaves = in->opcode->role == ROLE_BRANCH || in->opcode->role == ROLE_END;
            if (leaves && in->guard.row == SINK_ROW) break;
        }
    }
    return is_reached;
}

bool kernel_reaches(kernel *decoded, const instruction *from, const instruction *to) {
    bool *is_reached = g_hash_table_lookup(decoded->reachable, from);
    if (is_reached == NULL) {
        is_reached = find_reachable(decoded, from - kernel_code(decoded));
        g_hash_table_insert(decoded->reachable, (void *)from, is_reached);
    }
    return is_reached[to - kernel_code(decoded)];
}
