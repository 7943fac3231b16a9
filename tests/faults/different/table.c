#include "kind.h"

const struct kind *const kind_lists[] = {order_kinds, tie_kinds,    binning_kinds,
                                         hash_kinds,  leeway_kinds, NULL};
