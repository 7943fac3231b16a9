/* Data races in shared and global memory: two accesses to one byte by different threads, at least
 * one a write that changes it, not both atomic, and neither ordered before the other. */
#ifndef SEAM_PTX_RACES_H
#define SEAM_PTX_RACES_H

#include "emulator/ptx/checks/ordering.h"

/* Call after the access. `unchanged` are the lanes that wrote what was there already. It also
 * passes on the ordering that an atomic or volatile access carries. */
void races_check(const memory_access *at, lane_mask lanes, lane_mask unchanged);

#endif
