/* From a file to an open device. */
#include "harness/core/machine.h"
#include "harness/worker/definitions.h"
#include "harness/worker/device.h"

#include <dlfcn.h>

enum { MOST_DEVICES = 256, MOST_VARIANTS = 256, MOST_TILES = 16 };

bool plugin_check(const seam_plugin *plugin, GError **error) {
    if (plugin == NULL) return set_error(error, "seam_plugin_entry returned NULL");
    if (plugin->abi_version > SEAM_ABI_LATEST) {
        return set_error(error, "it needs plug-in ABI %u, newer than this seam's %d: upgrade seam",
                         plugin->abi_version, SEAM_ABI_LATEST);
    }
    if (plugin->abi_version == 0) return set_error(error, "its table does not set abi_version");
    if (!plugin->name || !*plugin->name || !plugin->supports || !plugin->run) {
        return set_error(error, "its table needs name, supports and run");
    }
    const int memory_slots =
        !!plugin->allocate + !!plugin->release + !!plugin->upload + !!plugin->download;
    if (memory_slots % 4 != 0 || (plugin->adopt && !plugin->allocate)) {
        return set_error(error, "its table needs all of allocate, release, upload and download");
    }
    return !plugin->timer_start == !plugin->timer_stop ||
           set_error(error, "its table needs both of timer_start and timer_stop");
}

const seam_plugin *plugin_load(const char *path, GError **error) {
    device_enter("its initialisers");
    void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    device_leave();
    if (library == NULL) {
        set_error(error, "not a plug-in that can be loaded: %s", dlerror());
        return NULL;
    }
    const seam_plugin *(*entry)(void) = NULL;
    *(void **)&entry = dlsym(library, "seam_plugin_entry");
    if (entry == NULL) {
        set_error(error, "not a plug-in: it does not export seam_plugin_entry");
        return NULL;
    }
    device_enter("seam_plugin_entry");
    const seam_plugin *plugin = entry();
    claims_read(library);
    const bool is_sound = plugin_check(plugin, error);
    device_leave();
    return is_sound ? plugin : NULL;
}

json_t *plugin_devices(const seam_plugin *plugin) {
    json_t *names = json_array();
    device_enter("device_name");
    for (uint32_t i = 0; plugin->device_name && i < MOST_DEVICES; i++) {
        const char *name = plugin->device_name(i);
        if (name == NULL) break;
        json_array_append_new(names, json_text(name));
    }
    device_leave();
    return names;
}

/* The texts live as long as the device, since a plug-in may keep pointers to them. */
static void split_options(device *dev, const char *text) {
    dev->option_texts = g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev);
    dev->options = g_array_new(true, true, sizeof(seam_option));
    g_auto(GStrv) pairs = g_strsplit(text, ",", -1);
    for (char **pair = pairs; *pair; pair++) {
        char **halves = g_strsplit(*pair, "=", 2);
        g_ptr_array_add(dev->option_texts, halves);
        const seam_option option = {halves[0], halves[1]};
        g_array_append_val(dev->options, option);
    }
}

static bool call_open(device *dev, bool *is_absent, GError **error) {
    const seam_plugin *plugin = dev->plugin;
    if (plugin->open == NULL)
        return dev->options->len == 0 || set_error(error, "it takes no options");
    device_enter("open");
    const seam_status status =
        plugin->open((const seam_option *)dev->options->data, dev->options->len, &dev->state);
    if (status == SEAM_OK) return plugin_check(plugin, error);
    *is_absent = status == SEAM_NO_DEVICE;
    device_enter("message");
    const char *reason = plugin->message ? plugin->message(dev->state) : NULL;
    if (reason && *reason) return set_error(error, "%s", reason);
    return set_error(error, *is_absent ? "no device here" : "open failed, and gave no reason");
}

/* A plug-in that `seam nvcc` built is a simulator, even if it does not use the kit and know it. */
static bool is_on_ptx_emulator(const seam_plugin *plugin) {
    Dl_info found;
    if (dladdr(*(void *const *)&plugin->run, &found) == 0) return false;
    void *library = dlopen(found.dli_fname, RTLD_NOW | RTLD_NOLOAD);
    const bool is_linked = library != NULL && dlsym(library, "seam_ptx_launch") != NULL;
    if (library != NULL) dlclose(library);
    return is_linked;
}

bool device_open(device *opened, const seam_plugin *plugin, const char *options, bool *is_absent,
                 GError **error) {
    *opened = (device){.plugin = plugin, .description.device = {kDLCPU, 0}};
    split_options(opened, options);
    if (!call_open(opened, is_absent, error)) {
        opened->plugin = NULL;
        device_close(opened);
        return false;
    }
    device_enter("describe");
    if (plugin->describe) plugin->describe(opened->state, &opened->description);
    if (is_on_ptx_emulator(plugin)) opened->description.traits |= SEAM_SIMULATOR;
    device_enter("variant_name");
    while (plugin->variant_name && opened->variant_count < MOST_VARIANTS &&
           plugin->variant_name(opened->state, opened->variant_count)) {
        opened->variant_count++;
    }
    device_leave();
    return true;
}

void device_close(device *dev) {
    device_enter("close");
    if (dev->plugin && dev->plugin->close) dev->plugin->close(dev->state);
    device_leave();
    g_clear_pointer(&dev->option_texts, g_ptr_array_unref);
    g_clear_pointer(&dev->options, g_array_unref);
    dev->plugin = NULL;
}

json_t *device_facts(const device *dev) {
    const seam_description *described = &dev->description;
    json_t *variants = json_array(), *tiles = json_array();
    device_enter("variant_name");
    for (uint32_t i = 0; i < dev->variant_count; i++) {
        json_array_append_new(variants, json_text(dev->plugin->variant_name(dev->state, i)));
    }
    device_enter("describe");
    for (uint32_t i = 0; described->tiles && i < MIN(described->tile_count, MOST_TILES); i++) {
        json_array_append_new(tiles, json_integer(described->tiles[i]));
    }
    const bool on_host = !device_has_memory(dev) || described->traits & SEAM_RUNS_ON_HOST;
    const char *name = described->device_name;
    json_t *facts = json_pack(
        "{so so so so sb sb sb sI so so}", "name", json_text(dev->plugin->name), "version",
        json_text(dev->plugin->version), "device",
        json_text(name      ? name
                  : on_host ? machine_cpu()
                            : "unnamed device"),
        "driver", json_text(described->driver), "simulator", described->traits & SEAM_SIMULATOR,
        "on_host", on_host, "has_memory", device_has_memory(dev), "memory_bytes",
        (json_int_t)described->memory_bytes, "variants", variants, "tiles", tiles);
    device_leave();
    return facts;
}
