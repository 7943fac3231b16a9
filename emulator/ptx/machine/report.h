/* Reports. Each is lines of "FILE:LINE: text", as a compiler's are, and ends the launch. */
#ifndef SEAM_PTX_REPORT_H
#define SEAM_PTX_REPORT_H

#include "emulator/ptx/machine/machine.h"

/* The innermost place in the user's own code that the instruction belongs to, if there is one. */
const location *user_location(const kernel *decoded, const instruction *in);

/* Appends a line for the instruction, and one for each of the user's calls that it is inlined in.
 */
void report_line(GString *report, const kernel *decoded, const instruction *in, const char *format,
                 ...) G_GNUC_PRINTF(4, 5);

typedef struct thread_name {
    char text[112];
} thread_name;

/* "thread (1,0,0) of block (2,0,0)" */
thread_name name_thread(const launch *l, uint64_t block_number, uint32_t thread);
thread_name name_lane(const warp *w, uint32_t lane);

/* Takes `report`, and adds the lane's calls and the kernel's name. `w` may be NULL. */
G_GNUC_NORETURN void report_end(launch *l, const warp *w, uint32_t lane, GString *report);

/* A whole report of one line, such as "KIND: thread (1,0,0) of block (2,0,0) TEXT". */
G_GNUC_NORETURN void report_lane(const warp *w, const instruction *in, uint32_t lane,
                                 const char *kind, const char *format, ...) G_GNUC_PRINTF(5, 6);

/* Every thread of the block waits for another. */
G_GNUC_NORETURN void report_stuck_block(launch *l, const block *b);
G_GNUC_NORETURN void report_endless_spin(launch *l, uint64_t unstarted_blocks);

/* instructions/call.c: appends a line for each call that the lane is inside. */
void report_calls(GString *report, const warp *w, uint32_t lane);

#endif
