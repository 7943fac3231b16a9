// The operations that are built on a reduction.
#include "../ops/arg_reduce.cu"
#include "../ops/equal.cu"
#include "../ops/hash.cu"
#include "../ops/histogram.cu"
#include "../ops/normalize.cu"
#include "../ops/reduce.cu"
#include "../ops/softmax.cu"
