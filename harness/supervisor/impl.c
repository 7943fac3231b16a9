#include "harness/supervisor/impl.h"

#include "harness/core/machine.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

const builtin builtins[] = {
    {"reference", false, "a C compiler", "the scalar C that defines each operation"},
    {"openmp", true, "OpenMP", "threads and vector instructions"},
    {"opencl", true, "OpenCL", "OpenCL C 1.2 kernels"},
    {"cuda", true, "nvcc", "CUDA kernels"},
    {"cuda-emu", true, "Boost.Context", "the same CUDA kernels, emulated on the CPU"},
    {"cuda-ptx", false, "nvcc", "the same CUDA kernels, as nvcc's PTX, emulated on the CPU"},
    {"cub", false, "nvcc", "NVIDIA CUB"},
    {"cub-ptx", false, "nvcc", "NVIDIA CUB, as nvcc's PTX, emulated on the CPU"},
    {"thrust-cuda", false, "nvcc and SEAM_WITH_THRUST_CUDA", "Thrust's CUDA back end"},
    {"thrust-cuda-ptx", false, "nvcc and SEAM_WITH_THRUST_CUDA", "the same, emulated on the CPU"},
    {"thrust-omp", false, "the CUDA toolkit", "Thrust's OpenMP back end"},
    {"thrust-tbb", false, "the CUDA toolkit and TBB", "Thrust's TBB back end"},
    {"pstl", false, "TBB", "the parallel algorithms of libstdc++"},
    {"onedpl", false, "oneDPL and TBB", "oneDPL on the host"},
    {"vqsort", false, "Highway", "Highway's vectorised quicksort"},
    {"boost-compute", false, "OpenCL and Boost", "Boost.Compute"},
    {"clblast", false, "OpenCL and CLBlast", "CLBlast"},
    {"numpy", false, "Python", "NumPy"},
    {"torch", false, "Python", "PyTorch"},
    {"jax", false, "Python", "JAX"},
    {"onnxruntime", false, "Python", "ONNX Runtime"},
    {"pyopencl", false, "Python", "the algorithms of PyOpenCL"},
    {"liger", false, "Python", "the Triton kernels of Liger-Kernel"},
    {"flaggems", false, "Python", "the Triton kernels of FlagGems"},
    {NULL, false, NULL, NULL},
};

void impl_free(impl *tested) {
    g_free(tested->spec);
    g_free(tested->source);
    g_free(tested->options);
    g_free(tested->path);
    g_free(tested->given_label);
    g_free(tested->label);
    g_free(tested->absence);
    g_free(tested->edited);
    json_decref(tested->facts);
    json_decref(tested->build);
    json_decref(tested->stamps);
    json_decref(tested->warnings);
    g_free(tested);
}

static void locate_builtin(impl *tested) {
    for (const char *const *ending = WORDS(".so", ".py"); *ending && !tested->path; ending++) {
        g_autofree char *relative = g_strconcat("lib/seam/", tested->builtin->name, *ending, NULL);
        g_autofree char *path = installed_path(relative);
        if (g_file_test(path, G_FILE_TEST_EXISTS)) tested->path = g_steal_pointer(&path);
    }
}

static bool locate(impl *tested, GError **error) {
    for (const builtin *row = builtins; row->name; row++) {
        if (g_ascii_strcasecmp(row->name, tested->source) == 0) tested->builtin = row;
    }
    if (tested->builtin) {
        locate_builtin(tested);
        return true;
    }
    if (!strpbrk(tested->source, "/.")) {
        return set_error(error,
                         "unknown implementation '%s': give a name from `seam list impls`, "
                         "or the path of a .so or .py file",
                         tested->source);
    }
    if (access(tested->source, R_OK) != 0) {
        return set_error(error, "cannot read %s: %s", tested->source, strerror(errno));
    }
    tested->path = g_canonicalize_filename(tested->source, NULL);
    return g_file_test(tested->path, G_FILE_TEST_IS_REGULAR) ||
           set_error(error, "%s is not a file: give a .so or .py file", tested->source);
}

static bool check_options(const impl *tested, GError **error) {
    g_auto(GStrv) pairs = g_strsplit(tested->options, ",", -1);
    for (char **pair = pairs; *pair; pair++) {
        if (**pair == '=' || !strchr(*pair, '=')) {
            return set_error(error, "the option '%s' of %s must be name=value", *pair,
                             tested->source);
        }
    }
    return true;
}

/* A path may hold colons too, so the options start at the first one that follows a file. */
static size_t source_length(const char *spec) {
    if (g_file_test(spec, G_FILE_TEST_IS_REGULAR)) return strlen(spec);
    for (const char *colon = strchr(spec, ':'); colon; colon = strchr(colon + 1, ':')) {
        g_autofree char *before = g_strndup(spec, (size_t)(colon - spec));
        if (g_file_test(before, G_FILE_TEST_IS_REGULAR)) return strlen(before);
    }
    return strcspn(spec, ":");
}

impl *impl_parse(const char *spec, GError **error) {
    g_autoptr(impl) made = g_new0(impl, 1);
    const size_t length = source_length(spec);
    made->spec = g_strdup(spec);
    made->source = g_strndup(spec, length);
    made->options = g_strdup(spec + length + (spec[length] != '\0'));
    made->is_named = true;
    made->build = json_object();
    made->stamps = json_object();
    made->warnings = json_object();
    if (!locate(made, error) || !check_options(made, error)) return NULL;
    made->is_python = made->path && g_str_has_suffix(made->path, ".py");
    return g_steal_pointer(&made);
}

GPtrArray *impl_list_new(void) { return g_ptr_array_new_with_free_func((GDestroyNotify)impl_free); }

bool impl_list_add(GPtrArray *impls, const char *spec, GError **error) {
    for (guint i = 0; i < impls->len; i++) {
        const impl *each = impls->pdata[i];
        if (strcmp(each->spec, spec) == 0 && each->given_label == NULL) return true;
    }
    impl *added = impl_parse(spec, error);
    if (added) g_ptr_array_add(impls, added);
    return added != NULL;
}

void impl_list_default(GPtrArray *impls) {
    if (impls->len > 0) return;
    for (const builtin *row = builtins; row->name; row++) {
        if (row->is_default && impl_list_add(impls, row->name, NULL)) {
            ((impl *)impls->pdata[impls->len - 1])->is_named = false;
        }
    }
}

static const char *own_name(const impl *tested) {
    return tested->builtin ? tested->builtin->name : json_member_text(tested->facts, "name");
}

static bool is_label_taken(const GPtrArray *impls, guint before, const char *label) {
    for (guint i = 0; i < impls->len; i++) {
        const impl *each = impls->pdata[i];
        if (g_strcmp0(i < before ? each->label : each->given_label, label) == 0) return true;
    }
    return false;
}

void impl_list_label(GPtrArray *impls) {
    for (guint i = 0; i < impls->len; i++) {
        impl *each = impls->pdata[i];
        if (each->given_label) {
            g_free(each->label);
            each->label = g_strdup(each->given_label);
            continue;
        }
        int namesakes = 0;
        for (guint j = 0; j < impls->len; j++) {
            namesakes += strcmp(own_name(impls->pdata[j]), own_name(each)) == 0;
        }
        const bool needs_options = namesakes > 1 && *each->options;
        g_autofree char *raw =
            g_strdup_printf("%.100s%s%s", own_name(each), needs_options ? ":" : "",
                            needs_options ? each->options : "");
        g_autofree char *stem = g_strdelimit(text_one_line(raw), "/", '_');
        g_free(each->label);
        each->label = g_strdup(*stem ? stem : "unnamed");
        for (int copy = 2; is_label_taken(impls, i, each->label); copy++) {
            g_free(each->label);
            each->label = g_strdup_printf("%s-%d", stem, copy);
        }
    }
}

bool impl_has(const impl *tested, const char *fact) {
    return json_is_true(json_object_get(tested->facts, fact));
}

bool impl_leaves_out(const impl *tested, int op) {
    return (uint64_t)json_integer_value(json_object_get(tested->facts, "unclaimed")) >> op & 1;
}

const char *impl_variant(const impl *tested, uint32_t launch) {
    const json_t *variants = json_object_get(tested->facts, "variants");
    const size_t count = json_array_size(variants);
    return count ? json_string_value(json_array_get(variants, launch % count)) : NULL;
}
