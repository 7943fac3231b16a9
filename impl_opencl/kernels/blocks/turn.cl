/* For a CPU that reads across a pack of lines and writes along them. The vectors wait in a small
 * tile, so each cache line on either side is met once, whatever the strides. */
#include "words.cl"

#if PACK > 1
enum { TURN_LENGTH = 64 };

/* Stores `count` positions of each line from `start` on. `tile` has a vector for each. */
INLINE void store_turned(const task *t, stream to, long start, int count, const word *tile) {
    for (int line = 0; line < t->packed; line++) {
        HOT_LOOP
        for (int i = 0; i < count; i++) {
            set_bits_at(to, line * to.pitch + (start + i) * to.step, tile[i * PACK + line]);
        }
    }
}
#endif
