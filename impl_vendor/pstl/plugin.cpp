// The parallel algorithms of libstdc++, which run on TBB, under std::execution::par_unseq.
// The operations are headers so that the library is parsed once.
#include "arg_reduce.hpp"
#include "copy.hpp"
#include "equal.hpp"
#include "reduce.hpp"
#include "scan.hpp"
#include "select.hpp"
#include "sort.hpp"

#include "common/host_plugin.hpp"
#include "common/tbb_threads.hpp"

namespace adapter {

constexpr HostOperation operations[] = {
    {"arg_reduce", decline_arg_reduce, arg_reduce},
    {"copy", always, copy},
    {"equal", decline_equal, equal},
    {"reduce", decline_commutative_reduction, reduce},
    {"scan", decline_scan, scan},
    {"select", decline_select, select},
    {"sort", decline_sort_of_keys, sort},
};

} // namespace adapter

const seam_plugin *seam_plugin_entry() {
    using namespace adapter;
    static const std::string version = "libstdc++ " + std::to_string(_GLIBCXX_RELEASE);
    static const seam_plugin plugin =
        HostPlugin<TbbThreads, operations>::table("pstl", version.c_str());
    return &plugin;
}
