/* The operating system's side of a worker: starting it, its pipes, and ending it. */
#ifndef SEAM_SUPERVISOR_PROCESS_H
#define SEAM_SUPERVISOR_PROCESS_H

#include "harness/supervisor/checker.h"
#include "harness/supervisor/impl.h"
#include "harness/worker/note.h"

/* As the worker sees them. Its standard output and error go to one pipe. */
enum { WORKER_CHANNEL_FD = 3, WORKER_NOTE_FD = 4, WORKER_LIFELINE_FD = 5 };

typedef struct process {
    GPid pid;    /* 0 if there is none */
    int channel; /* one line of JSON each way per request */
    int output;
    int lifeline; /* when this closes, however the supervisor ends, the worker's group is killed */
    worker_note *note;
} process;

/* Unless `is_timed`, drivers are told to favour short calls on shared cores. */
bool process_start(process *made, const impl *tested, const checker *watcher, bool is_timed,
                   GError **error);

bool process_has_ended(const process *proc);
uint64_t process_resident_bytes(const process *child);

/* Ends it and its children, and returns its wait status. */
int process_kill(process *child);
void process_clear(process *child);

#endif
