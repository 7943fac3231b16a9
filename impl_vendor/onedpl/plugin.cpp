// oneDPL on the host, with TBB, under par_unseq. The standard's algorithms are called as in pstl.
// The operations are headers so that the library is parsed once.
#define ADAPTER_ONEDPL

#include "by_key.hpp"
#include "histogram.hpp"
#include "sort.hpp"
#include "top_k.hpp"

#include "common/host_plugin.hpp"
#include "common/tbb_threads.hpp"
#include "pstl/arg_reduce.hpp"
#include "pstl/equal.hpp"
#include "pstl/reduce.hpp"
#include "pstl/scan.hpp"
#include "pstl/select.hpp"

namespace adapter {

constexpr HostOperation operations[] = {
    {"arg_reduce", decline_arg_reduce, arg_reduce},
    {"copy", always, copy},
    {"equal", decline_equal, equal},
    {"histogram", decline_histogram, histogram},
    {"reduce", decline_commutative_reduction, reduce},
    {"reduce_by_key", decline_scanning<decline_keyed_reduction, 1, 1>, reduce_by_key},
    {"scan", decline_scanning<decline_scan, 0, 0>, scan},
    {"scan_by_key", decline_scanning<decline_keyed_scan, 1, 0>, scan_by_key},
    {"select", decline_select, select},
    {"sort", decline_sort_by_key, sort_by_key},
    {"top_k", decline_top_k, top_k},
};

} // namespace adapter

// The histogram can count one past the end of its own table (O1 in docs/findings.md). Slack after
// each allocation leaves that result wrong, and keeps it from crashing some later, innocent case.
extern "C" void *__real__Znwm(size_t bytes); // operator new
extern "C" void *__wrap__Znwm(size_t bytes) { return __real__Znwm(bytes + sizeof(uint32_t)); }

SEAM_OPERATIONS("top_k");

const seam_plugin *seam_plugin_entry() {
    using namespace adapter;
    static const std::string version = std::to_string(ONEDPL_VERSION_MAJOR) + '.' +
                                       std::to_string(ONEDPL_VERSION_MINOR) + '.' +
                                       std::to_string(ONEDPL_VERSION_PATCH);
    static const seam_plugin plugin =
        HostPlugin<TbbThreads, operations>::table("onedpl", version.c_str());
    return &plugin;
}
