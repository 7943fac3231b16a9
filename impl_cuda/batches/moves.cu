// The operations that mostly move data.
#include "../ops/copy.cu"
#include "../ops/gather.cu"
#include "../ops/gradient.cu"
#include "../ops/scatter.cu"
#include "../ops/select.cu"
#include "../ops/sort.cu"
#include "../ops/top_k.cu"
#include "../ops/transpose.cu"
