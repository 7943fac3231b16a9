/* Facts about this build and this machine. */
#ifndef SEAM_CORE_MACHINE_H
#define SEAM_CORE_MACHINE_H

#include "harness/core/text.h"

extern const char seam_version[], seam_commit[], seam_compiler[];

/* The processor's name. */
const char *machine_cpu(void);

/* The cores that this process may use. */
int machine_cores(void);

/* The memory that can be had now without swapping, within any limit on this process. */
uint64_t machine_free_bytes(void);

/* The least memory limit of the groups in `memberships`, which reads as /proc/self/cgroup does,
 * under version 1 or 2 of control groups. UINT64_MAX if there is none. */
uint64_t machine_cgroup_limit(const char *memberships, const char *mount);

/* What `ulimit -v` allows, in bytes or in words; 0 or NULL if there is no limit. */
uint64_t machine_address_limit(void);
char *machine_describe_address_limit(void);

/* An object of host, cpu, cores, system and compiler. */
json_t *machine_to_json(void);

/* `relative` under the folder that holds bin/, lib/ and share/, be it a build or an install. */
char *installed_path(const char *relative);

#endif
