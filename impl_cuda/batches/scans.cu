// The operations that are built on a segmented scan.
#include "../ops/reduce_by_key.cu"
#include "../ops/scan.cu"
#include "../ops/scan_by_key.cu"
#include "../ops/segmented_reduce.cu"
