/* Gives rows to a function's registers. PTX has thousands, each used for a moment; letting them
 * share rows keeps a warp's file in the processor's cache. */
#include "emulator/ptx/machine/memory.h"
#include "emulator/ptx/parse/decoder.h"

/* The instructions between which a register's value may matter. */
typedef struct lifetime {
    uint32_t first, last;
    uint32_t next_ending; /* another register with the same `last`, plus 1 */
    uint32_t next_starting;
    int32_t row;
    bool is_used, is_written;
    bool crosses_blocks; /* it may be read on a later trip round a loop */
} lifetime;

/* What is known about one instruction's place. */
typedef struct place {
    uint32_t loop_first, loop_last; /* the extent of all the overlapping loops around it */
    uint32_t starting, ending;      /* lists of registers */
    bool is_target;
} place;

static void find_loops(const instruction *code, uint32_t count, uint32_t entry, place *places) {
    for (uint32_t i = 0; i < count; i++) places[i].loop_last = i;
    for (uint32_t i = 0; i < count; i++) {
        if (code[i].opcode->role != ROLE_BRANCH) continue;
        place *target = &places[code[i].detail - entry];
        target->is_target = true;
        target->loop_last = MAX(target->loop_last, i);
    }
    for (uint32_t first = 0, last; first < count; first = last + 1) {
        last = first;
        for (uint32_t i = first; i <= last; i++) last = MAX(last, places[i].loop_last);
        for (uint32_t i = first; i <= last; i++)
            places[i].loop_first = first, places[i].loop_last = last;
    }
}

static void note_use(lifetime *lives, const operand *used, uint32_t at, uint32_t block_start,
                     bool overwrites) {
    if (used->row < FIRST_VIRTUAL_ROW) return;
    lifetime *life = &lives[used->row - FIRST_VIRTUAL_ROW];
    if (!life->is_used)
        *life = (lifetime){.first = at, .is_used = true, .crosses_blocks = !overwrites};
    life->crosses_blocks |= life->first < block_start;
    life->last = at;
}

static void find_lifetimes(const instruction *code, uint32_t count, const place *places,
                           lifetime *lives) {
    uint32_t block_start = 0; /* a branch out of a block does not end it: only a way in does */
    for (uint32_t i = 0; i < count; i++) {
        const instruction *in = &code[i];
        if (places[i].is_target) block_start = i;
        note_use(lives, &in->guard, i, block_start, false);
        for (int s = 0; s < in->source_count; s++)
            note_use(lives, &in->sources[s], i, block_start, false);
        for (int r = 0; r < in->result_count; r++) {
            const operand *result = &in->results[r];
            note_use(lives, result, i, block_start, in->guard.row == SINK_ROW);
            if (result->row >= FIRST_VIRTUAL_ROW)
                lives[result->row - FIRST_VIRTUAL_ROW].is_written = true;
        }
    }
}

static void share_rows(kernel *decoded, const place *places, uint32_t count, lifetime *lives) {
    g_autoptr(GArray) free_rows = g_array_new(false, false, sizeof(int32_t));
    for (uint32_t i = 0; i < count; i++) {
        for (uint32_t r = places[i].starting; r != 0; r = lives[r - 1].next_starting) {
            if (free_rows->len == 0) {
                lives[r - 1].row = (int32_t)decoded->row_count++;
            } else {
                lives[r - 1].row = g_array_index(free_rows, int32_t, free_rows->len - 1);
                g_array_set_size(free_rows, free_rows->len - 1);
            }
        }
        for (uint32_t r = places[i].ending; r != 0; r = lives[r - 1].next_ending) {
            g_array_append_val(free_rows, lives[r - 1].row);
        }
    }
}

static void rename_operand(operand *used, const lifetime *lives) {
    if (used->row >= FIRST_VIRTUAL_ROW) used->row = lives[used->row - FIRST_VIRTUAL_ROW].row;
}

void assign_rows(decoder *d, instruction *code, uint32_t count) {
    g_autofree place *places = g_new0(place, count);
    g_autofree lifetime *lives = g_new0(lifetime, d->register_count + 1);
    find_loops(code, count, d->routine->entry, places);
    find_lifetimes(code, count, places, lives);
    for (uint32_t r = 0; r < d->register_count; r++) {
        lifetime *life = &lives[r];
        if (!life->is_used) continue;
        if (!life->is_written) { /* how compilers say that any value will do */
            life->row = constant_operand(d, POISON).row;
            continue;
        }
        place *first = &places[life->crosses_blocks ? places[life->first].loop_first : life->first];
        place *last = &places[life->crosses_blocks ? places[life->last].loop_last : life->last];
        life->next_starting = first->starting, first->starting = r + 1;
        life->next_ending = last->ending, last->ending = r + 1;
    }
    d->routine->first_row = d->kernel->row_count;
    share_rows(d->kernel, places, count, lives);
    d->routine->row_count = d->kernel->row_count - d->routine->first_row;
    for (uint32_t i = 0; i < count; i++) {
        rename_operand(&code[i].guard, lives);
        for (int o = 0; o < code[i].result_count + code[i].source_count; o++)
            rename_operand(&code[i].results[o], lives);
    }
}
