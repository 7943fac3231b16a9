#include "blocks/run_masks.h"

run_mask run_masks[256];
run_mask run_masks_of_pairs[16];

static int32_t in_one_run(int tails, int first, int last) {
    return tails & ((1 << last) - (1 << first)) ? 0 : -1;
}

__attribute__((constructor)) static void fill_run_masks(void) {
    for (int tails = 0; tails < 256; tails++) {
        run_mask *row = &run_masks[tails];
        for (int lane = 0, runs = 0; lane < 8; lane++) {
            for (int step = 0, half = 1; step < 3; step++, half *= 2) {
                if (lane & half)
                    row->halves[step][lane] = in_one_run(tails, (lane & -half) - 1, lane);
            }
            row->carry[lane] = in_one_run(tails, 0, lane);
            row->keeps_carry[lane] = in_one_run(tails, 0, 8);
            row->keeps_last[lane] = in_one_run(tails, 7, 8);
            if (tails >> lane & 1) row->order[runs++] = lane;
        }
    }
    for (int tails = 0; tails < 16; tails++) {
        int spread = 0;
        for (int pair = 0; pair < 4; pair++) spread |= (tails >> pair & 1) << (2 * pair + 1);
        run_masks_of_pairs[tails] = run_masks[spread];
    }
}
