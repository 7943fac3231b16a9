/* An installed seam builds the plug-ins that depend on the user's CUDA toolkit when they are first
 * named, and keeps them in the user's cache. */
#ifndef SEAM_CLI_FIRST_USE_H
#define SEAM_CLI_FIRST_USE_H

#include "harness/supervisor/impl.h"

/* Gives such a plug-in its path. It leaves any other alone, and all where there is no nvcc. */
bool build_at_first_use(impl *named, GError **error);

/* impl_list_add, for an implementation that the user named. */
bool add_named_impl(GPtrArray *impls, const char *spec, GError **error);

/* The path of SEAM_NVCC, or of the nvcc on PATH; or NULL. */
char *find_nvcc(void);

#endif
