#include "harness/supervisor/process.h"

#include "harness/core/machine.h"
#include "harness/supervisor/definition_files.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/personality.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

/* The shipped adapters use the build's own environment, unless the user has entered another. */
static char *find_python(const impl *tested) {
    if (g_getenv("SEAM_PYTHON")) return g_strdup(g_getenv("SEAM_PYTHON"));
    g_autofree char *own = installed_path("venv/bin/python3");
    const bool uses_own = tested->builtin && !definition_files_have_python() &&
                          !g_getenv("VIRTUAL_ENV") && !g_getenv("CONDA_PREFIX") &&
                          g_file_test(own, G_FILE_TEST_IS_EXECUTABLE);
    return uses_own ? g_steal_pointer(&own) : g_strdup("python3");
}

static bool add_sanitized(GPtrArray *words, const impl *tested, const char *sanitizer,
                          GError **error) {
    g_autofree char *relative = g_strconcat("lib/seam/seam-worker-", sanitizer, NULL);
    g_autofree char *worker = installed_path(relative);
    g_autofree char *stem = g_strndup(tested->path, (size_t)MAX((int)strlen(tested->path) - 3, 0));
    g_autofree char *twin = g_strdup_printf("%s.%s.so", stem, sanitizer);
    const bool has_twin = g_file_test(twin, G_FILE_TEST_EXISTS);
    if (!g_file_test(worker, G_FILE_TEST_EXISTS) || (tested->builtin && !has_twin)) {
        return set_error(error,
                         "there is no %s build of it: `scripts/build --checkers` makes "
                         "one of cuda-emu",
                         sanitizer);
    }
    g_ptr_array_add(words, g_steal_pointer(&worker));
    g_ptr_array_add(words, g_strdup(has_twin ? twin : tested->path));
    return true;
}

static GPtrArray *command_for(const impl *tested, const checker *watcher, GError **error) {
    g_autoptr(GPtrArray) words = g_ptr_array_new_with_free_func(g_free);
    for (int i = 0; watcher && watcher->wrapper && watcher->wrapper[i]; i++) {
        g_ptr_array_add(words, g_strdup(watcher->wrapper[i]));
    }
    if (watcher && watcher->sanitizer) {
        if (!add_sanitized(words, tested, watcher->sanitizer, error)) return NULL;
    } else if (tested->is_python || definition_files_have_python()) {
        g_ptr_array_add(words, find_python(tested));
        g_ptr_array_add(words, installed_path("lib/seam/python/seam_worker.py"));
        g_ptr_array_add(words, g_strdup(tested->path));
        g_ptr_array_add(words, installed_path("lib/seam/libseam-worker.so"));
    } else {
        g_ptr_array_add(words, installed_path("lib/seam/seam-worker"));
        g_ptr_array_add(words, g_strdup(tested->path));
    }
    g_ptr_array_add(words, NULL);
    return g_steal_pointer(&words);
}

static char **environment_for(const checker *watcher, bool is_timed) {
    char **environment = g_get_environ();
    if (!is_timed) {
        environment = g_environ_setenv(environment, "OMP_WAIT_POLICY", "passive", false);
        environment = g_environ_setenv(environment, "POCL_WORK_GROUP_SPECIALIZATION", "0", false);
    }
    if (watcher && watcher->variable) {
        environment = g_environ_setenv(environment, watcher->variable, watcher->value, false);
    }
    return environment;
}

typedef struct child_setup {
    pid_t supervisor;
    bool is_sanitized;
} child_setup;

/* Runs in the child. Its own group keeps Ctrl-C from it, and lets one signal end its children. */
static void detach(gpointer data) {
    const child_setup *setup = data;
    setpgid(0, 0);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != setup->supervisor) _exit(1);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    /* Older sanitizers cannot start where addresses have 32 random bits, as on Ubuntu 24.04. */
    if (setup->is_sanitized) personality((unsigned long)personality(~0U) | ADDR_NO_RANDOMIZE);
}

/* The kernel signals the owner of a pipe's read end when the last write end closes. */
static void tie_lifeline(int read_end, pid_t group) {
    fcntl(read_end, F_SETOWN, -group);
    fcntl(read_end, F_SETSIG, SIGKILL);
    fcntl(read_end, F_SETFL, O_ASYNC);
}

static bool spawn(process *made, char **words, char **environment, child_setup setup,
                  GError **error) {
    int channel[2] = {-1, -1}, output[2] = {-1, -1}, lifeline[2] = {-1, -1};
    const int note = memfd_create("seam-note", MFD_CLOEXEC);
    bool started = note >= 0 && ftruncate(note, sizeof *made->note) == 0 &&
                   socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, channel) == 0 &&
                   pipe2(output, O_CLOEXEC) == 0 && pipe2(lifeline, O_CLOEXEC) == 0;
    if (!started) set_error(error, "cannot start a worker: %s", strerror(errno));
    const int sources[] = {channel[1], note, lifeline[0]};
    const int targets[] = {WORKER_CHANNEL_FD, WORKER_NOTE_FD, WORKER_LIFELINE_FD};
    started = started && g_spawn_async_with_pipes_and_fds(
                             NULL, (const char **)words, (const char **)environment,
                             G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD, detach, &setup, -1,
                             output[1], output[1], sources, targets, G_N_ELEMENTS(targets),
                             &made->pid, NULL, NULL, NULL, error);
    if (started) tie_lifeline(lifeline[0], made->pid);
    made->channel = channel[0];
    made->output = output[0];
    made->lifeline = lifeline[1];
    made->note = mmap(NULL, sizeof *made->note, PROT_READ, MAP_SHARED, note, 0);
    fcntl(made->output, F_SETFL, O_NONBLOCK);
    close(channel[1]);
    close(output[1]);
    close(lifeline[0]);
    close(note);
    return started;
}

bool process_start(process *made, const impl *tested, const checker *watcher, bool is_timed,
                   GError **error) {
    g_autoptr(GPtrArray) words = command_for(tested, watcher, error);
    if (words == NULL) return false;
    g_autofree char *program = g_find_program_in_path(words->pdata[0]);
    if (program == NULL) return set_error(error, "%s is not installed", (char *)words->pdata[0]);
    g_auto(GStrv) environment = environment_for(watcher, is_timed);
    const child_setup setup = {getpid(), watcher && watcher->sanitizer};
    if (spawn(made, (char **)words->pdata, environment, setup, error)) return true;
    made->pid = 0;
    process_clear(made);
    return false;
}

bool process_has_ended(const process *proc) {
    siginfo_t child = {0};
    return waitid(P_PID, (id_t)proc->pid, &child, WEXITED | WNOHANG | WNOWAIT) != 0 || child.si_pid;
}

uint64_t process_resident_bytes(const process *child) {
    const pid_t noted = child->note ? child->note->pid : 0;
    const pid_t pid = noted > 0 && getpgid(noted) == child->pid ? noted : child->pid;
    g_autofree char *path = g_strdup_printf("/proc/%d/statm", pid);
    g_autofree char *fields = NULL;
    if (!g_file_get_contents(path, &fields, NULL, NULL) || !strchr(fields, ' ')) return 0;
    return strtoull(strchr(fields, ' '), NULL, 10) * (uint64_t)sysconf(_SC_PAGESIZE);
}

int process_kill(process *child) {
    int status = 0;
    if (child->pid == 0) return status;
    kill(-child->pid, SIGKILL);
    kill(child->pid, SIGKILL);
    while (waitpid(child->pid, &status, 0) < 0 && errno == EINTR) continue;
    child->pid = 0;
    return status;
}

void process_clear(process *child) {
    if (child->note == NULL) return;
    process_kill(child);
    close(child->channel);
    close(child->output);
    close(child->lifeline);
    munmap(child->note, sizeof *child->note);
    *child = (process){0};
}
