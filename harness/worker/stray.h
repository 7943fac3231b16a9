/* Catches an access to the unmapped pages around a buffer. The pages are opened so that the call
 * can finish, and the fault costs a verdict, not a process. */
#ifndef SEAM_WORKER_STRAY_H
#define SEAM_WORKER_STRAY_H

#include "harness/worker/buffer.h"

/* Takes over SIGSEGV. Any other fault goes on to whoever handled it before. */
void stray_catch(void);

/* A signal to raise at a stray access. The caller handles it, by printing its stack. */
int stray_traceback_signal(void);

/* A watched buffer must stay where it is until it is forgotten. */
void stray_watch(const buffer *buf);
void stray_forget(const buffer *buf);

/* Closes the pages again. False if there was a stray access; it sets `outcome`, unless NULL. */
bool stray_settle(verdict *outcome);

#endif
