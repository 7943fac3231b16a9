/* histogram's rule for one type of sample. Define SUFFIX and SAMPLE. */

static void NAMED(bin)(int32_t *bins, const void *samples, int64_t count, const binning *with) {
    const binning rule = *with;
    const double last = rule.bins - 1;
    const double dropped = rule.bins;
#pragma omp simd
    for (int64_t i = 0; i < count; i++) {
        const double x = (double)((const SAMPLE *)samples)[i];
        double position = (x - rule.min) * rule.scale + rule.nudge;
        position = position > 0 ? position : 0;
        position = position < last ? position : last;
        bins[i] = (int32_t)(((x >= rule.lowest) & (x <= rule.highest)) ? position : dropped);
    }
}

#undef SAMPLE
#undef SUFFIX
