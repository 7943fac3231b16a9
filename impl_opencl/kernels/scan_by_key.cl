/* scan_by_key: a scan that goes back to its seed at each head bit. The keys are read once, and
 * the values little more than once unless runs are as long as chunks. */
#include "blocks/keyed.cl"

#include "blocks/tile.cl"
#include "blocks/vector.cl"

enum { STORES_TILE = true };

INLINE partial sweep(const task *t, tile x, partial running, long from, long to) {
#ifdef VECTOR
    VECTOR carry = running.value;
    for (; from + 8 <= to; from += 8) scan_eight(t, from, head_byte(t, from), &carry);
    running.value = carry.s0;
#endif
    HOT_LOOP
    for (long i = from; i < to; i++) {
        running.value = scan_element(t, x, i, is_head(t, i) ? seed(t) : running.value);
    }
    return running;
}

#include "blocks/sweep_passes.cl"
