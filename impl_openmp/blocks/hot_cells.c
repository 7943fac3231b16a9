#include "blocks/hot_cells.h"

enum { FREE = -1, MOST_CELLS = HOT_SLOTS / 4 }; /* a fuller table would make searches long */

void clear_hot_cells(hot_cells *table, update_kind kind, int64_t cell_size) {
    for (int slot = 0; slot < HOT_SLOTS; slot++) table->offsets[slot] = FREE;
    table->count = 0;
    table->cell_size = cell_size;
    table->kind = kind;
}

/* A minimum or a maximum starts from its first update, which does no harm if it counts twice. */
static void take_slot(hot_cells *table, int64_t slot, int64_t offset, const char *update) {
    static const int64_t zero;
    table->offsets[slot] = offset;
    table->count++;
    for (int way = 0; way < HOT_WAYS; way++) {
        memcpy(table->partials + (slot * HOT_WAYS + way) * table->cell_size,
               table->kind == UPDATE_SUM ? (const char *)&zero : update, table->cell_size);
    }
}

bool find_partials(hot_cells *table, int64_t *offsets, const char *updates, int64_t count) {
    for (uint64_t i = 0; i < (uint64_t)count; i++) {
        const int64_t offset = offsets[i];
        uint64_t slot =
            (uint64_t)offset * UINT64_C(0x9E3779B97F4A7C15) / (UINT64_MAX / HOT_SLOTS + 1);
        while (__builtin_expect(table->offsets[slot] != offset, 0)) {
            if (table->offsets[slot] != FREE) {
                slot = (slot + 1) % HOT_SLOTS;
            } else if (table->count < MOST_CELLS) {
                take_slot(table, (int64_t)slot, offset, updates + i * table->cell_size);
            } else {
                return false;
            }
        }
        offsets[i] = (int64_t)(slot * HOT_WAYS + i % HOT_WAYS);
    }
    return true;
}

void merge_hot_cells(const hot_cells *table, updater update, char *cells, span owned) {
    const int64_t size = table->cell_size;
    for (int64_t slot = 0; slot < HOT_SLOTS; slot++) {
        const int64_t offset = table->offsets[slot];
        if (offset < owned.begin || offset >= owned.end) continue;
        for (int way = 0; way < HOT_WAYS; way++) {
            update.adjacent(cells + offset * size, table->partials + (slot * HOT_WAYS + way) * size,
                            1);
        }
    }
}
