/* equal's comparison for one floating type. Define SUFFIX, REAL, and COUNTER of the same width. */

static bool NAMED(all_close)(const REAL *a, const REAL *b, int64_t count, REAL tolerance) {
    COUNTER close = 0;
#pragma omp simd reduction(+ : close)
    for (int64_t i = 0; i < count; i++) {
        const REAL difference = a[i] - b[i];
        const bool near = (difference < tolerance) & (difference > -tolerance);
        const bool both_nan = (isnan(a[i]) != 0) & (isnan(b[i]) != 0);
        close += ((a[i] == b[i]) | near | both_nan) ? 1 : 0;
    }
    return close == count;
}

#undef COUNTER
#undef REAL
#undef SUFFIX
