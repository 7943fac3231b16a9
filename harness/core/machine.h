/* Facts about this build and this machine. */
#ifndef SEAM_CORE_MACHINE_H
#define SEAM_CORE_MACHINE_H

#include "harness/core/text.h"

extern const char seam_version[], seam_commit[], seam_compiler[];

/* The processor's name. */
const char *machine_cpu(void);

/* The cores that this process may use. */
int machine_cores(void);

/* The memory that can be had now without swapping, within any control group's limit. */
uint64_t machine_free_bytes(void);

/* An object of host, cpu, cores, system and compiler. */
json_t *machine_to_json(void);

/* `relative` under the folder that holds bin/, lib/ and share/, be it a build or an install. */
char *installed_path(const char *relative);

#endif
