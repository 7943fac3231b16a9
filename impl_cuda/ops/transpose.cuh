#pragma once

#include "../blocks/view.cuh"

namespace impl {

// Copies a view of any layout to dense, row-major memory.
void copy_to_dense(const Job &job, const View &source, char *target);

} // namespace impl
