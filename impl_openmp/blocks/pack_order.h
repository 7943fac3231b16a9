/* The shuffles that pack chosen lanes together. */
#ifndef OPENMP_PACK_ORDER_H
#define OPENMP_PACK_ORDER_H

#include <stdint.h>

/* Row b starts with the positions of the set bits of b. */
extern uint8_t pack_order[256][8];

/* The same for four elements of two lanes each. */
extern uint8_t pack_order_of_pairs[16][8];

#endif
