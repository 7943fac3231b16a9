// Highway's vectorised quicksort, on one thread. Its launch variants are instruction sets.
#include "sort.hpp"

#include <hwy/highway.h>
#include <hwy/targets.h>

#define ADAPTER_HAS_PARTIAL_SORTS (HWY_MAJOR > 1 || HWY_MINOR >= 2)
#if ADAPTER_HAS_PARTIAL_SORTS
#include "top_k.hpp"
SEAM_OPERATIONS("top_k");
#endif

#include <new>
#include <string>

namespace adapter {
namespace {

constexpr Operation<void(const seam_call &)> operations[] = {
    {"sort", decline_sort, sort},
#if ADAPTER_HAS_PARTIAL_SORTS
    {"top_k", decline_top_k, top_k},
#endif
};

std::string version() {
    return std::to_string(HWY_MAJOR) + '.' + std::to_string(HWY_MINOR) + '.' +
           std::to_string(HWY_PATCH);
}

struct Target {
    int64_t bit;      // better ones are lower
    std::string name; // with the release, so that an expectation can hold for an old one alone
};

struct State {
    std::vector<Target> targets;
    uint32_t chosen = 0;
    std::string message;
};

State &state_of(void *state) { return *static_cast<State *>(state); }

seam_status open(const seam_option *options, size_t count, void **state) {
    *state = new State;
    State &self = state_of(*state);
    if (count > 0) {
        self.message = std::string("unknown option '") + options[0].name + "'; there are none";
        return SEAM_ERROR;
    }
    for (const int64_t bit : hwy::SupportedAndGeneratedTargets()) {
        if (bit == HWY_SCALAR && !self.targets.empty()) continue; // vqsort is not made for it
        self.targets.push_back(
            {bit, std::string("target=") + hwy::TargetName(bit) + ",highway=" + version()});
    }
    return SEAM_OK;
}

const char *variant_name(void *state, uint32_t index) {
    const std::vector<Target> &targets = state_of(state).targets;
    return index < targets.size() ? targets[index].name.c_str() : nullptr;
}

bool supports(void *state, const seam_call *call) {
    const Reason reason = reason_to_decline(operations, *call);
    state_of(state).message = reason != accepted ? reason : "";
    return reason == accepted;
}

seam_status run(void *state, const seam_call *call) try {
    State &self = state_of(state);
    if (call->variant != self.chosen) { // the library then asks the processor again, which is slow
        self.chosen = call->variant;
        hwy::DisableTargets(self.targets[self.chosen].bit - 1);
    }
    find_operation(operations, *call)->run(*call);
    return SEAM_OK;
} catch (const std::bad_alloc &) {
    state_of(state).message = "there is no memory for the pairs";
    return SEAM_OUT_OF_MEMORY;
}

} // namespace
} // namespace adapter

const seam_plugin *seam_plugin_entry() {
    using namespace adapter;
    static const std::string version = adapter::version();
    static seam_plugin plugin;
    plugin.abi_version = SEAM_ABI_VERSION;
    plugin.name = "vqsort";
    plugin.version = version.c_str();
    plugin.open = adapter::open;
    plugin.close = [](void *state) { delete &state_of(state); };
    plugin.message = [](void *state) { return state_of(state).message.c_str(); };
    plugin.describe = [](void *, seam_description *description) {
        description->traits = SEAM_KEEPS_SUBNORMALS;
    };
    plugin.variant_name = variant_name;
    plugin.supports = supports;
    plugin.run = run;
    return &plugin;
}
