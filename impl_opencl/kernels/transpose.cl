/* transpose: a copy from a view with its axes swapped. Where the input's memory runs across the
 * output's lines, a GPU turns each tile in local memory, so that both loads and stores coalesce.
 * A CPU does the same within one work-item, for a pack of lines. */
typedef long params;
#include "blocks/turn.cl"

#if PACK > 1
kernel void transpose_packs(TASK_ARGUMENTS) {
    const task t = OPEN_TASK();
    word tile[TURN_LENGTH * PACK];
    for (long start = t.begin; start < own_end(&t); start += TURN_LENGTH) {
        const int count = min(t.end - start, (long)TURN_LENGTH);
        HOT_LOOP
        for (int i = 0; i < count; i++) {
            STORE_COMPONENTS(load_words(t.input, start + i, t.packed), tile + i * PACK);
        }
        store_turned(&t, t.output, start, count, tile);
    }
}
#endif

kernel void copy_lines(TASK_ARGUMENTS) {
    const task t = OPEN_TASK();
    HOT_LOOP
    for (long i = t.begin + t.slot; i < own_end(&t); i += t.frame.grid.span) {
        move_element(t.output, i, t.input, i);
    }
}

/* Local memory: where each lane's line starts in the output, then the tile. */
kernel void transpose_tiles(TASK_ARGUMENTS) {
    const task t = OPEN_TASK();
    const int lanes = t.frame.grid.lanes, span = t.frame.grid.span, width = tile_length(&t);
    const int pitch = TILE_PITCH(t.frame.grid), parts = t.input.format.parts;
    const int rows = min((long)lanes, t.frame.grid.lines - (long)get_group_id(0) * lanes);
    local long *line_starts = (local long *)t.shared;
    local word *tile = (local word *)(line_starts + lanes);
    const stream whole = open_stream(output, t.frame.output, 0);
    if (t.slot == 0) line_starts[t.lane] = locate(t.frame.output.lines, t.line);

    long start = t.begin;
    do {
        const int count = min((long)width, t.end - start);
#pragma unroll 1
        for (int i = t.slot; t.active && i < count; i += span) {
            local word *cell = tile + (t.lane * pitch + i) * parts;
            cell[0] = load_bits(t.input, start + i);
            if (parts == 2) cell[1] = bits_at(t.input, (start + i) * t.input.step + 1);
        }
        barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll 1
        for (int place = get_local_id(0); place < rows * count; place += lanes * span) {
            const int row = place / count, i = place - row * count;
            local const word *cell = tile + (row * pitch + i) * parts;
            const long offset = line_starts[row] + (start + i) * whole.step;
            set_bits_at(whole, offset, cell[0]);
            if (parts == 2) set_bits_at(whole, offset + 1, cell[1]);
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        start += width;
    } while (start < t.end);
}
