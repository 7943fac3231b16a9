#include "kind.h"

const struct kind *const kind_lists[] = {order_kinds, tie_kinds,     binning_kinds,
                                         hash_kinds,  leeway_kinds,  movement_kinds,
                                         row_kinds,   product_kinds, NULL};
