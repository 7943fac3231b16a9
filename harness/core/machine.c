#include "harness/core/machine.h"

#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>

/* What follows `label` on its line of a kernel file, or NULL. */
static char *read_field(const char *path, const char *label) {
    g_autofree char *text = NULL;
    if (!g_file_get_contents(path, &text, NULL, NULL)) return NULL;
    const char *value = strstr(text, label);
    if (value == NULL) return NULL;
    value += strlen(label);
    value += strspn(value, " \t:");
    return g_strndup(value, strcspn(value, "\n"));
}

const char *machine_cpu(void) {
    static const char *name;
    if (name == NULL) name = read_field("/proc/cpuinfo", "model name");
    return name ? name : "CPU";
}

int machine_cores(void) {
    cpu_set_t allowed;
    return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed)
                                                               : (int)g_get_num_processors();
}

uint64_t machine_free_bytes(void) {
    g_autofree char *available = read_field("/proc/meminfo", "MemAvailable");
    uint64_t bytes = available ? strtoull(available, NULL, 10) << 10 : UINT64_MAX;
    g_autofree char *group = read_field("/proc/self/cgroup", "0::");
    /* A batch system sets its limit on an ancestor of the job's own group. */
    for (char *slash = group ? strchr(group, '\0') : NULL; slash; slash = strrchr(group, '/')) {
        *slash = '\0';
        g_autofree char *path = g_strconcat("/sys/fs/cgroup", group, "/memory.max", NULL);
        g_autofree char *limit = read_field(path, "");
        if (limit && g_ascii_isdigit(*limit)) bytes = MIN(bytes, strtoull(limit, NULL, 10));
    }
    return bytes;
}

json_t *machine_to_json(void) {
    struct utsname names;
    uname(&names);
    g_autofree char *system = g_strjoin(" ", names.sysname, names.release, names.machine, NULL);
    return json_pack("{so so si so ss}", "host", json_text(names.nodename), "cpu",
                     json_text(machine_cpu()), "cores", machine_cores(), "system",
                     json_text(system), "compiler", seam_compiler);
}

char *installed_path(const char *relative) {
    g_autofree char *command = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *bin = g_path_get_dirname(command ? command : "bin/seam");
    g_autofree char *root = g_path_get_dirname(bin);
    return g_build_filename(root, relative, NULL);
}
