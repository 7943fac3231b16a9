/* What a worker prints: it is passed on as comments, or becomes part of a verdict. */
#ifndef SEAM_SUPERVISOR_OUTPUT_H
#define SEAM_SUPERVISOR_OUTPUT_H

#include "harness/supervisor/worker.h"

/* Reads a bounded amount, so that a plug-in that never stops printing still times out. False if
 * there was nothing. */
bool output_read(worker *child);

/* To standard error as comments, which no TAP reader acts on. */
void output_echo(const worker *child);

/* If the checker has reported something, makes that the worker's mishap. */
bool output_take_report(worker *child);

/* Cuts out the stack that Python prints at a fault, and returns the user's frames, or NULL. */
char *output_take_traceback(worker *child);

/* Adds the end of the output to the mishap's message. */
void output_quote_last_words(worker *child);

#endif
