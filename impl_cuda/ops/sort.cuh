#pragma once

#include "../blocks/layout.cuh"
#include "../blocks/score.cuh"

namespace impl {

// Rows of keys, and of values if `values.size` is not 0.
struct SortRows {
    Lines keys, values;
};

// A stable sort of rows that are not empty, into dense ones.
void sort_rows(Job &job, const SortRows &input, const SortRows &output, const Ranking &ranking,
               bool in_place);

// The same for rows of up to tuning::merge_tile. The output may have any layout, and shorter rows.
// If only the output has values, they are the keys' indices.
void merge_sort(const Job &job, const SortRows &input, const SortRows &output,
                const Ranking &ranking);

} // namespace impl
