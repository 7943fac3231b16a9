// For test_loading.c: any .cu file that includes the kit supplies its probe.
#include <seam/kit/cuda.h>
