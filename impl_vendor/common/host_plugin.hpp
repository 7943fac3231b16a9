// The slots of an adapter for a threaded library on the host. `Threads` runs a function on a given
// number of threads, or on its default number for 0.
#pragma once

#include "operation.hpp"

#include <malloc.h>

#include <climits>
#include <cstdlib>
#include <exception>
#include <iterator>
#include <new>
#include <string>

namespace adapter {

using HostOperation = Operation<void(const seam_call &)>;

template <class Threads, const auto &operations>
class HostPlugin {
public:
    static seam_plugin table(const char *name, const char *version) {
        seam_plugin plugin{};
        plugin.abi_version = SEAM_ABI_VERSION;
        plugin.name = name;
        plugin.version = version;
        plugin.open = open;
        plugin.close = [](void *state) { delete &self(state); };
        plugin.message = [](void *state) { return self(state).message.c_str(); };
        plugin.describe = describe;
        plugin.variant_name = variant_name;
        plugin.supports = supports;
        plugin.run = run;
        return plugin;
    }

private:
    static constexpr int max_threads = 4096;
    static constexpr struct {
        const char *name;
        int threads;
    } variants[] = {{"threads=default", 0}, {"threads=1", 1}, {"threads=3", 3}, {"threads=5", 5}};

    Threads threads;
    int pinned_threads = 0;
    std::string pinned_name;
    std::string message;

    static HostPlugin &self(void *state) { return *static_cast<HostPlugin *>(state); }

    bool take(const seam_option &option) {
        if (strcmp(option.name, "threads") != 0) {
            message = std::string("unknown option '") + option.name + "'; the only one is threads";
            return false;
        }
        char *rest = nullptr;
        const long count = strtol(option.value, &rest, 10);
        pinned_name = std::string("threads=") + option.value;
        if (*rest != '\0' || count < 1 || count > max_threads) {
            message = pinned_name + ": expected a whole number from 1 to ";
            message += std::to_string(max_threads);
            return false;
        }
        pinned_threads = static_cast<int>(count);
        return true;
    }

    static seam_status open(const seam_option *options, size_t count, void **state) {
        *state = new HostPlugin;
        for (size_t i = 0; i < count; i++) {
            if (!self(*state).take(options[i])) return SEAM_ERROR;
        }
        // Keeps freed temporaries mapped, as a caching allocator would, so that a benchmark times
        // the algorithm and not the first touch of its pages.
        mallopt(M_MMAP_MAX, 0);
        mallopt(M_TRIM_THRESHOLD, INT_MAX);
        return SEAM_OK;
    }

    static void describe(void *, seam_description *description) {
        description->driver = Threads::driver;
        description->traits = SEAM_KEEPS_SUBNORMALS;
    }

    static const char *variant_name(void *state, uint32_t index) {
        const HostPlugin &plugin = self(state);
        if (plugin.pinned_threads != 0) return index == 0 ? plugin.pinned_name.c_str() : nullptr;
        return index < std::size(variants) ? variants[index].name : nullptr;
    }

    static bool supports(void *state, const seam_call *call) {
        const Reason reason = reason_to_decline(operations, *call);
        self(state).message = reason != accepted ? reason : "";
        return reason == accepted;
    }

    static seam_status run(void *state, const seam_call *call) {
        HostPlugin &plugin = self(state);
        const int pinned = plugin.pinned_threads;
        try {
            plugin.threads.run(pinned != 0 ? pinned : variants[call->variant].threads,
                               [&] { find_operation(operations, *call)->run(*call); });
            return SEAM_OK;
        } catch (const std::bad_alloc &) {
            plugin.message = "the library ran out of memory";
            return SEAM_OUT_OF_MEMORY;
        } catch (const std::exception &error) {
            plugin.message = error.what();
            return SEAM_ERROR;
        }
    }
};

} // namespace adapter
