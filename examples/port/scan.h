#pragma once

#include <cuda_runtime.h>

size_t scan_scratch_bytes(long long n);

// `out` may be `in`.
cudaError_t inclusive_sum(const int *in, int *out, long long n, void *scratch, cudaStream_t stream);
