// Boost.Compute on any OpenCL device. The operations are headers so that the library is parsed
// once.
#include "arg_reduce.hpp"
#include "copy.hpp"
#include "equal.hpp"
#include "reduce.hpp"
#include "reduce_by_key.hpp"
#include "scan.hpp"
#include "select.hpp"
#include "sort.hpp"
#include "variants.hpp"

#include <boost/compute/utility/program_cache.hpp>
#include <boost/version.hpp>
#include <seam/kit/opencl.h>

#include <memory>

namespace adapter {
namespace {

constexpr Operation<void(Ranges &, const seam_call &)> operations[] = {
    {"arg_reduce", decline_arg_reduce, arg_reduce},
    {"copy", always, copy},
    {"equal", decline_equal, equal},
    {"reduce", decline_reduce, reduce},
    {"reduce_by_key", decline_reduce_by_key, reduce_by_key},
    {"scan", decline_scan, scan},
    {"select", decline_select, select},
    {"sort", decline_sort, sort},
};

constexpr long max_compute_units = 1024;
constexpr size_t cached_programs = 4096;

struct State {
    seam_cl cl{};
    std::vector<Variant> variants;
};

State &state_of(void *state) { return *static_cast<State *>(state); }

seam_status take(seam_cl *cl, const seam_option &option, Disguise &pinned) {
    const std::string name = option.name;
    const std::string value = option.value;
    if (name == "device") return SEAM_OK;
    if (name == "compute_units") {
        long count = 0;
        const seam_status status = seam_cl_number(cl, &option, 1, max_compute_units, &count);
        pinned.compute_units = static_cast<cl_uint>(count);
        return status;
    }
    if (name != "device_type") {
        return seam_cl_fail(cl, SEAM_ERROR,
                            "unknown option '%s'; the options are device, device_type and "
                            "compute_units",
                            option.name);
    }
    if (value != "cpu" && value != "gpu") {
        return seam_cl_fail(cl, SEAM_ERROR, "device_type=%s: expected cpu or gpu", option.value);
    }
    pinned.type = value == "cpu" ? CL_DEVICE_TYPE_CPU : CL_DEVICE_TYPE_GPU;
    return SEAM_OK;
}

// The library keeps 64 programs and has no setting for more. A suite cycles through hundreds, and
// would build one again for nearly every case.
void enlarge_program_cache(const compute::context &context) {
    const auto cache = compute::program_cache::get_global_cache(context);
    std::destroy_at(cache.get());
    new (cache.get()) compute::program_cache(cached_programs);
}

seam_status open(const seam_option *options, size_t count, void **state) {
    *state = new State;
    seam_cl *cl = &state_of(*state).cl;
    Disguise pinned;
    for (size_t i = 0; i < count; i++) {
        if (take(cl, options[i], pinned) != SEAM_OK) return SEAM_ERROR;
    }
    seam_status status = seam_cl_init(cl, options, count);
    if (status == SEAM_OK) status = seam_cl_check_compiler(cl, "");
    if (status != SEAM_OK) return status;
    Disguise real;
    real.type = cl->is_cpu ? CL_DEVICE_TYPE_CPU : CL_DEVICE_TYPE_GPU;
    real.compute_units = compute::device(cl->device).compute_units();
    state_of(*state).variants = list_variants(real, pinned);
    enlarge_program_cache(compute::context(cl->context));
    return SEAM_OK;
}

void close(void *state) {
    seam_cl *cl = &state_of(state).cl;
    compute::program_cache::get_global_cache(compute::context(cl->context))->clear();
    seam_cl_destroy(cl);
    delete &state_of(state);
}

const char *variant_name(void *state, uint32_t index) {
    const std::vector<Variant> &variants = state_of(state).variants;
    return index < variants.size() ? variants[index].name.c_str() : nullptr;
}

bool supports(void *state, const seam_call *call) {
    const Reason reason = reason_to_decline(operations, *call);
    seam_cl_fail(&state_of(state).cl, SEAM_OK, "%s", reason != accepted ? reason : "");
    return reason == accepted;
}

seam_status run(void *state, const seam_call *call) {
    seam_cl *cl = &state_of(state).cl;
    disguise = state_of(state).variants[call->variant].disguise;
    try {
        compute::command_queue queue(cl->queue);
        Ranges ranges(queue);
        find_operation(operations, *call)->run(ranges, *call);
        ranges.copy_back();
        return SEAM_OK;
    } catch (const compute::opencl_error &error) {
        return seam_cl_check(cl, error.error_code(), "Boost.Compute");
    } catch (const std::bad_alloc &) {
        return seam_cl_fail(cl, SEAM_OUT_OF_MEMORY, "the library ran out of memory");
    } catch (const std::exception &error) {
        return seam_cl_fail(cl, SEAM_ERROR, "%s", error.what());
    }
}

} // namespace
} // namespace adapter

const seam_plugin *seam_plugin_entry() {
    static const std::string version =
        std::to_string(BOOST_VERSION / 100000) + '.' + std::to_string(BOOST_VERSION / 100 % 1000);
    static seam_plugin plugin;
    plugin.abi_version = SEAM_ABI_VERSION;
    plugin.name = "boost-compute";
    plugin.version = version.c_str();
    plugin.open = adapter::open;
    plugin.close = adapter::close;
    plugin.variant_name = adapter::variant_name;
    plugin.supports = adapter::supports;
    plugin.run = adapter::run;
    return seam_cl_fill_slots(&plugin);
}
