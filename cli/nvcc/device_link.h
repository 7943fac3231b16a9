/* What is left of nvcc's device link. The emulator links PTX as it loads, but an object that only
 * device code needs must still be taken from its archive. So each relocatable object refers to a
 * symbol of the device link's object, which in turn refers to one in each of them. */
#ifndef SEAM_CLI_NVCC_DEVICE_LINK_H
#define SEAM_CLI_NVCC_DEVICE_LINK_H

#include "harness/core/error.h"

/* The C source of that object, for the objects and archives among `arguments`; "" if none of them
 * holds relocatable device code. */
char *device_link_source(const GPtrArray *arguments);

#endif
