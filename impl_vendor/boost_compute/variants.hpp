#pragma once

#include "disguise.hpp"

#include <string>
#include <vector>

namespace adapter {

struct Variant {
    Disguise disguise;
    std::string name;
};

// The devices to pass for: the real one first, then the others that agree with `pinned`. A name
// states both settings, so that a known failure is told by its name on any machine.
inline std::vector<Variant> list_variants(const Disguise &real, const Disguise &pinned) {
    const Disguise candidates[] = {real,
                                   {CL_DEVICE_TYPE_GPU, 1},
                                   {CL_DEVICE_TYPE_CPU, 1},
                                   {CL_DEVICE_TYPE_CPU, 7},
                                   {CL_DEVICE_TYPE_GPU, 4}};
    std::vector<Variant> variants;
    for (Disguise device : candidates) {
        if (pinned.type != 0) device.type = pinned.type;
        if (pinned.compute_units != 0) device.compute_units = pinned.compute_units;
        std::string name =
            device.type == CL_DEVICE_TYPE_CPU ? "device_type=cpu" : "device_type=gpu";
        name += ",compute_units=" + std::to_string(device.compute_units);
        // A real GPU keeps its own work-group limit where it runs as itself.
        if (variants.empty() && device.type == real.type) device.type = 0;
        const auto has_name = [&](const Variant &other) { return other.name == name; };
        if (std::none_of(variants.begin(), variants.end(), has_name)) {
            variants.push_back({device, name});
        }
    }
    return variants;
}

} // namespace adapter
