/* Builds each program and kernel once, when it is first needed. */
#ifndef OPENCL_PROGRAMS_H
#define OPENCL_PROGRAMS_H

#include <seam/kit/opencl.h>

#define BUILD_OPTIONS "-cl-std=CL1.2 -w"

/* A list of built programs; NULL is the empty one. */
typedef struct program program;

/* The kernel `name` of the program made of `prelude` and then `source`. `source` and `name` must
 * outlive the list. */
seam_status find_kernel(seam_cl *cl, program **programs, const char *prelude, const char *source,
                        const char *name, cl_kernel *kernel);

void release_programs(program *programs);

#endif
