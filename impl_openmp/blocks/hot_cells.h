/* A thread's partial results for the few cells, anywhere in a tensor, that all its updates go to.
 *
 * Each cell has HOT_WAYS partials, taken in turn, so that no update waits for the one before. */
#ifndef OPENMP_HOT_CELLS_H
#define OPENMP_HOT_CELLS_H

#include "blocks/team.h"
#include "blocks/updater.h"

typedef struct hot_cells {
    int64_t offsets[HOT_SLOTS]; /* a hash table, with -1 in each free slot */
    int64_t count;
    int64_t cell_size;
    update_kind kind; /* any but UPDATE_SET */
    _Alignas(CACHE_LINE) char partials[sizeof(int64_t) * HOT_SLOTS * HOT_WAYS];
} hot_cells;

void clear_hot_cells(hot_cells *table, update_kind kind, int64_t cell_size)
    PER_LEVEL(clear_hot_cells);

/* Turns offsets of cells into offsets of their partials. Returns false if the cells are too many.
 */
bool find_partials(hot_cells *table, int64_t *offsets, const char *updates, int64_t count)
    PER_LEVEL(find_partials);

/* Combines the partials of the cells in `owned` into those cells. */
void merge_hot_cells(const hot_cells *table, updater update, char *cells, span owned)
    PER_LEVEL(merge_hot_cells);

#endif
