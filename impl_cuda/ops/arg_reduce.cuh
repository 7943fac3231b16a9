#pragma once

#include "../blocks/layout.cuh"

namespace impl {

// Writes the least or the greatest element of each line and its first index to the call's outputs.
// A NaN beats every number or loses to every number. No line is empty.
void choose_extreme(Job &job, const Lines &input, bool least, bool nans_win);

// Writes the last element of each line that is not 0, or else `init`, to the call's output.
void choose_last_nonzero(Job &job, const Lines &input, u64 init);

} // namespace impl
