/* Orders elements of any real type by their bits, so that no comparison needs floating point. */
#include "../params/order.h"
#include "words.cl"

/* An unsigned number, as wide as the element, that is lower the sooner the element comes. */
INLINE words rank_of(format f, ordering order, words bits) {
    const word sign = f.sign, highest = all_ones(f);
    words rank = bits ^ sign;
    if (f.infinity != 0) {
        const words size = bits & (word)(sign - 1);
        rank = size == bits ? rank : (word)(sign - !order.zeros_tie) - size;
        if (order.nan != NAN_BY_SIGN) {
            rank = AS_SIGNED(size) > AS_SIGNED((words)(word)f.infinity)
                       ? (words)(word)(order.nan == NAN_GREATEST ? highest : 0)
                       : rank;
        }
    }
    return order.descending ? rank ^ highest : rank;
}

/* In the form that JOIN_COMPONENTS takes. */
#define LOWER(t, a, b) ((b) < (a) ? (b) : (a))
#define HIGHER(t, a, b) ((a) < (b) ? (b) : (a))
