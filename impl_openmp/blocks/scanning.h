/* scan and scan_by_key. Long lines and columns are swept (sweep.h). Short lines are scanned a tile
 * at a time, as if they were the runs of one long line. */
#ifndef OPENMP_SCANNING_H
#define OPENMP_SCANNING_H

#include "blocks/folding.h"

/* `keys` may be NULL. */
void run_scan(const seam_call *call, const launch *how, const DLTensor *keys,
              const DLTensor *values) PER_LEVEL(run_scan);

#endif
