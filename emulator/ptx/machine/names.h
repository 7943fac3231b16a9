/* Names and places as a user knows them, for reports. */
#ifndef SEAM_PTX_NAMES_H
#define SEAM_PTX_NAMES_H

#include "emulator/ptx/error.h"

/* Such as "the shared variable 'tile'", from a mangled name. It is never freed. */
const char *name_of_variable(const char *what, const char *mangled);

/* Without its parameters, template arguments and result type. */
char *name_of_function(const char *mangled);

bool is_library_file(const char *path);

/* Appends "PATH:LINE", with the path made relative if it lies under the working folder. */
void append_place(GString *text, const char *path, unsigned line);

/* The calls that led the host's code into the emulator. */
typedef struct host_site {
    void *returns[16];
} host_site;

host_site host_site_here(void);

/* Appends a line "FILE:LINE: what", if addr2line can find the user's own call. */
bool append_host_site(GString *report, const host_site *site, const char *what);

#endif
