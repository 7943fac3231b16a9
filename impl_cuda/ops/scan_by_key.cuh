#pragma once

#include "../blocks/keys.cuh"

namespace impl {

// Scans each line of `values` into the call's output, starting afresh wherever the key changes.
// With no keys it is a plain scan, for any type, axis and layout.
void scan_segments(Job &job, const FoldCall &call, const DLTensor &values, Integers keys);

} // namespace impl
