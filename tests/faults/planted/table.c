#include "fault.h"

const fault_list fault_lists[] = {
#define SEAM_OP(name) {#name, name##_faults},
#include "../model/operations.def"
#undef SEAM_OP
    {"reduce", reduce_shape_faults},
    {"reduce", reduce_type_faults},
    {"scan", scan_launch_faults},
    {"sort", sort_shape_faults},
    {"histogram", histogram_shape_faults},
    {"select", select_layout_faults},
    {NULL, NULL}};

const launch thread_counts[] = {{"threads=2", 2},   {"threads=1", 1},     {"threads=4", 4},
                                {"threads=16", 16}, {"threads=128", 128}, {NULL, 0}};

const launch subgroup_widths[] = {
    {"subgroup=32", 32}, {"subgroup=16", 16}, {"subgroup=64", 64}, {NULL, 0}};
