/* A plug-in may change its thread's rounding direction, traps or flushing of subnormals, as merely
 * loading a library built with -ffast-math does. It keeps that mode, but only for its own slots:
 * a reference that shared it would make the same mistakes, or blame them on a right kernel. */
#ifndef SEAM_WORKER_FLOAT_MODE_H
#define SEAM_WORKER_FLOAT_MODE_H

void float_mode_use_plugins(void);
void float_mode_use_default(void);

#endif
