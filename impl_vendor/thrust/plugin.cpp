// Thrust on the host. The build chooses its back end, OpenMP or TBB, as Thrust's "device".
// The operations are headers so that Thrust is parsed once.
#include "arg_reduce.hpp"
#include "copy.hpp"
#include "equal.hpp"
#include "reduce.hpp"
#include "reduce_by_key.hpp"
#include "scan.hpp"
#include "scan_by_key.hpp"
#include "select.hpp"
#include "sort.hpp"

#include "common/host_plugin.hpp"

#include <thrust/version.h>

#if THRUST_DEVICE_SYSTEM == THRUST_DEVICE_SYSTEM_OMP
#include "common/openmp_threads.hpp"
using Threads = adapter::OpenmpThreads;
constexpr const char *plugin_name = "thrust-omp";
#else
#include "common/tbb_threads.hpp"
using Threads = adapter::TbbThreads;
constexpr const char *plugin_name = "thrust-tbb";
#endif

namespace adapter {

constexpr HostOperation operations[] = {
    {"arg_reduce", decline_arg_reduce, arg_reduce},
    {"copy", always, copy},
    {"equal", decline_equal, equal},
    {"reduce", decline_commutative_reduction, reduce},
    {"reduce_by_key", decline_keyed_reduction, reduce_by_key},
    {"scan", decline_scan, scan},
    {"scan_by_key", decline_keyed_scan, scan_by_key},
    {"select", decline_select, select},
    {"sort", decline_sort_by_key, sort},
};

} // namespace adapter

const seam_plugin *seam_plugin_entry() {
    static const std::string version = std::to_string(THRUST_MAJOR_VERSION) + '.' +
                                       std::to_string(THRUST_MINOR_VERSION) + '.' +
                                       std::to_string(THRUST_SUBMINOR_VERSION);
    static const seam_plugin plugin =
        adapter::HostPlugin<Threads, adapter::operations>::table(plugin_name, version.c_str());
    return &plugin;
}
