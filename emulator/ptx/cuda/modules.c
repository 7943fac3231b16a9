/* As a program starts, each of its files tells the runtime about its kernels and variables. */
#include "emulator/ptx/cuda/runtime.h"

#include <dlfcn.h>

typedef struct registered_file {
    const char *text;
    char *name;
    module *loaded;
    GArray *managed; /* of entity: the host has a pointer to each, which must be set */
} registered_file;

typedef struct entity {
    registered_file *file;
    const char *name;
    void *host;
} entity;

static GPtrArray *files;
static GHashTable *entities; /* by their address in the host's code */
static void (*describe_device)(void *properties);

/* The text is used in place, so its library must stay. */
static void pin_library(const void *address) {
    Dl_info library;
    if (dladdr(address, &library) != 0)
        dlopen(library.dli_fname, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
}

EXPORTED void **seam_cuda_register_module(const char *text, const char *host_file,
                                          void (*describe)(void *));
void **seam_cuda_register_module(const char *text, const char *host_file,
                                 void (*describe)(void *)) {
    LOCKED;
    if (files == NULL)
        files = g_ptr_array_new(), entities = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    pin_library(text);
    g_autofree char *base = g_path_get_basename(host_file);
    GString *name = g_string_new(base);
    g_string_replace(name, ".cudafe1.cpp", ".ptx", 1);
    registered_file *file = g_new(registered_file, 1);
    *file = (registered_file){text, g_string_free(name, false), NULL,
                              g_array_new(false, false, sizeof(entity))};
    g_ptr_array_add(files, file);
    describe_device = describe;
    return (void **)file;
}

static void add_entity(void **file, void *host, const char *name) {
    LOCKED;
    const entity added = {(registered_file *)file, name, host};
    if (!g_hash_table_contains(entities, host))
        g_hash_table_insert(entities, host, g_memdup2(&added, sizeof added));
}

RUNTIME_RETURNING(__cudaRegisterFunction, void, void **file, char *host, UNUSED const char *unused,
                  const char *name) {
    add_entity(file, host, name);
}

RUNTIME_RETURNING(__cudaRegisterVar, void, void **file, char *host, UNUSED const char *unused,
                  const char *name) {
    add_entity(file, host, name);
}

RUNTIME_RETURNING(__cudaRegisterManagedVar, void, void **file, void **host,
                  UNUSED const char *unused, const char *name) {
    const entity added = {(registered_file *)file, name, host};
    g_array_append_val(added.file->managed, added);
    add_entity(file, host, name);
}

RUNTIME_RETURNING(__cudaUnregisterFatBinary, void, void) {}

/* All at once, since one file's kernel may call a function of another's. */
static bool load_files(void) {
    static guint loaded_count;
    for (; files != NULL && loaded_count < files->len; loaded_count++) {
        registered_file *file = files->pdata[loaded_count];
        GError *error = NULL;
        file->loaded = module_load(file->text, file->name, &error);
        if (file->loaded != NULL) continue;
        session_report(error);
        return false;
    }
    return files != NULL;
}

function *registered_function(const void *host_function) {
    const entity *found = load_files() ? g_hash_table_lookup(entities, host_function) : NULL;
    function *entry = found != NULL ? module_function(found->file->loaded, found->name) : NULL;
    return entry != NULL && entry->is_kernel && entry->body != 0 ? entry : NULL;
}

static region *storage_of(const entity *found) {
    variable *global = module_variable(found->file->loaded, found->name);
    if (global == NULL || global->space != SPACE_GLOBAL) return NULL;
    GError *error = NULL;
    region *storage = variable_storage(global, &error);
    if (storage == NULL) session_report(error);
    return storage;
}

region *registered_variable(const void *host_variable) {
    const entity *found = load_files() ? g_hash_table_lookup(entities, host_variable) : NULL;
    if (found != NULL) return storage_of(found);
    region *managed = memory_find((uintptr_t)host_variable);
    return managed != NULL && managed->is_variable && managed->bytes == host_variable ? managed
                                                                                      : NULL;
}

RUNTIME_RETURNING(__cudaInitModule, char, void **handle) {
    LOCKED;
    if (handle == NULL || !load_files()) return false;
    const GArray *managed = ((registered_file *)handle)->managed;
    for (guint i = 0; i < managed->len; i++) {
        const entity *each = &g_array_index(managed, entity, i);
        const region *storage = storage_of(each);
        if (storage != NULL) *(void **)each->host = storage->bytes;
    }
    return true;
}

RUNTIME(cudaGetDeviceProperties, void *properties, int device) {
    LOCKED;
    if (device != 0) return finish(cudaErrorInvalidDevice);
    if (describe_device == NULL) {
        session_report_text(
            ERROR_UNSUPPORTED,
            "cudaGetDeviceProperties needs a .cu file in the program, compiled by seam nvcc");
    } else {
        describe_device(properties);
    }
    return finish(cudaSuccess);
}
