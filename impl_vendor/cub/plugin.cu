// CUB's device-wide algorithms. The operations are headers so that CUB is parsed once.
#include "arg_reduce.hpp"
#include "histogram.hpp"
#include "reduce.hpp"
#include "reduce_by_key.hpp"
#include "scan.hpp"
#include "scan_by_key.hpp"
#include "segmented_reduce.hpp"
#include "select.hpp"
#include "sort.hpp"

#include <cub/version.cuh>
#include <seam/kit/cuda.h>

#include <algorithm>
#include <string>

namespace adapter {
namespace {

const Operation<void(Launch &, const seam_call &)> operations[] = {
    {"arg_reduce", decline_extremum, arg_reduce},
    {"histogram", decline_histogram, histogram},
    {"reduce", decline_commutative_reduction, reduce},
    {"reduce_by_key", decline_reduce_by_key, reduce_by_key},
    {"scan", decline_scan, scan},
    {"scan_by_key", decline_scan_by_key, scan_by_key},
    {"segmented_reduce", decline_commutative_reduction, segmented_reduce},
    {"select", decline_select, select},
    {"sort", decline_radix_sort, sort},
};

// CUB takes its tuning from the architecture that it was compiled for. Where that is an earlier
// generation than the GPU, results say so: those times are not CUB's best.
void describe(void *state, seam_description *description) {
    static std::string driver;
    seam_cuda_describe(state, description);
    int version = 0; // 750 for compute capability 7.5
    cub::PtxVersion(version);
    if (version / 100 >= static_cast<seam_cuda *>(state)->properties.major) return;
    driver = std::string(description->driver) + ", CUB tuned for the older sm_" +
             std::to_string(version / 10);
    description->driver = driver.c_str();
}

bool supports(void *state, const seam_call *call) {
    Reason reason = reason_to_decline(operations, *call);
    if (reason == accepted) reason = unless_count_fits(call->inputs[0]);
    if (reason == accepted && seam_cuda_is_ptx()) reason = unless_few_segments(*call);
    return reason == accepted || seam_cuda_decline(state, "%s", reason);
}

// At least one byte, or CUB would take the real call for another question about size.
size_t scratch_size(void *, const seam_call *call) {
    Launch question;
    find_operation(operations, *call)->run(question, *call);
    return std::max<size_t>(question.scratch_bytes, 1);
}

cudaError_t run(seam_cuda *cuda, const seam_call *call) {
    Launch launch{seam_data(&call->scratch), static_cast<size_t>(size(call->scratch)),
                  cuda->stream};
    find_operation(operations, *call)->run(launch, *call);
    return launch.error;
}

} // namespace
} // namespace adapter

SEAM_OPERATIONS("segmented_reduce");

const seam_plugin *seam_plugin_entry() {
    static const std::string version = std::to_string(CUB_MAJOR_VERSION) + '.' +
                                       std::to_string(CUB_MINOR_VERSION) + '.' +
                                       std::to_string(CUB_SUBMINOR_VERSION);
    seam_plugin *plugin = seam_cuda_plugin("cub", adapter::supports, adapter::run);
    plugin->version = version.c_str();
    plugin->describe = adapter::describe;
    plugin->scratch_size = adapter::scratch_size;
    return plugin;
}
