/* What every way into the emulator shares: one lock, and where reports go.
 *
 * In a program, the emulator stands where the GPU would, and no caller is there to take a report.
 * So by default a report ends the process, as a sanitizer's does. */
#ifndef SEAM_PTX_SESSION_H
#define SEAM_PTX_SESSION_H

#include "emulator/ptx/error.h"

extern GRecMutex session_mutex;

/* Holds the lock to the end of the scope. */
#define LOCKED                                                                                     \
    G_GNUC_UNUSED g_autoptr(GRecMutexLocker) locker = g_rec_mutex_locker_new(&session_mutex)

/* Takes the error, and returns its code if reports are kept. */
error_code session_report(GError *error);
error_code session_report_text(error_code code, const char *text);

/* For `seam emulate` to show if the program fails. */
void session_note(const char *text);

/* A program that never asks for the error of a refused <<<...>>> has lost that launch unawares. */
void session_refuse_launch(void);
void session_heed_errors(void);

bool session_has_report(void);

/* Whether this schedule puts off the work of streams until something waits for it. */
bool session_defers_work(void);

#endif
