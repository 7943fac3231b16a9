#include "blocks/pack_order.h"

uint8_t pack_order[256][8];
uint8_t pack_order_of_pairs[16][8];

__attribute__((constructor)) static void fill_pack_orders(void) {
    for (int bits = 0; bits < 256; bits++) {
        int kept = 0;
        int pair_lanes = 0;
        for (uint8_t lane = 0; lane < 8; lane++) {
            if (bits >> lane & 1) pack_order[bits][kept++] = lane;
            if (bits < 16 && bits >> lane / 2 & 1) pack_order_of_pairs[bits][pair_lanes++] = lane;
        }
    }
}
