#include "harness/core/machine.h"

#include <inttypes.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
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

/* A batch system sets its limit on an ancestor of the job's own group. */
static uint64_t least_limit(const char *mount, const char *group_path, const char *file) {
    uint64_t least = UINT64_MAX;
    g_autofree char *group = g_strdup(group_path);
    for (char *slash = strchr(group, '\0'); slash; slash = strrchr(group, '/')) {
        *slash = '\0';
        g_autofree char *path = g_build_filename(mount, group, file, NULL);
        g_autofree char *limit = read_field(path, "");
        if (limit && g_ascii_isdigit(*limit)) least = MIN(least, strtoull(limit, NULL, 10));
    }
    return least;
}

uint64_t machine_cgroup_limit(const char *memberships, const char *mount) {
    uint64_t least = UINT64_MAX;
    g_auto(GStrv) lines = g_strsplit(memberships, "\n", -1);
    for (char **line = lines; *line; line++) {
        g_auto(GStrv) fields = g_strsplit(*line, ":", 3); /* number, controllers, group */
        if (g_strv_length(fields) < 3) continue;
        g_auto(GStrv) controllers = g_strsplit(fields[1], ",", -1);
        const bool is_version_1 = g_strv_contains((const char *const *)controllers, "memory");
        if (!is_version_1 && *fields[1]) continue;
        g_autofree char *root = g_build_filename(mount, fields[1], NULL);
        const uint64_t limit =
            least_limit(root, fields[2], is_version_1 ? "memory.limit_in_bytes" : "memory.max");
        least = MIN(least, limit);
    }
    return least;
}

uint64_t machine_address_limit(void) {
    struct rlimit limit;
    return getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY ? limit.rlim_cur
                                                                                : 0;
}

char *machine_describe_address_limit(void) {
    const uint64_t limit = machine_address_limit();
    if (limit == 0) return NULL;
    return g_strdup_printf("an address-space limit (ulimit -v) of %" PRIu64 " MiB", limit >> 20);
}

uint64_t machine_free_bytes(void) {
    g_autofree char *available = read_field("/proc/meminfo", "MemAvailable");
    g_autofree char *memberships = NULL;
    uint64_t bytes = available ? strtoull(available, NULL, 10) << 10 : UINT64_MAX;
    if (g_file_get_contents("/proc/self/cgroup", &memberships, NULL, NULL)) {
        const uint64_t limit = machine_cgroup_limit(memberships, "/sys/fs/cgroup");
        bytes = MIN(bytes, limit);
    }
    const uint64_t addresses = machine_address_limit();
    return addresses ? MIN(bytes, addresses) : bytes;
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
