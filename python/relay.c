/* Stands in for Python as a worker. It hands its descriptors to seam_fork_server.py, which forks
 * the real worker into this process's group, and then it ends as that worker did. */
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <unistd.h>

/* The standard three, then the channel, the note and the lifeline. */
static const int descriptors[] = {0, 1, 2, 3, 4, 5};

static ssize_t send_descriptors(int server) {
    union {
        struct cmsghdr header;
        char bytes[CMSG_SPACE(sizeof descriptors)];
    } control = {.header = {.cmsg_len = CMSG_LEN(sizeof descriptors),
                            .cmsg_level = SOL_SOCKET,
                            .cmsg_type = SCM_RIGHTS}};
    memcpy(CMSG_DATA(&control.header), descriptors, sizeof descriptors);
    const struct msghdr message = {.msg_iov = &(struct iovec){"", 1},
                                   .msg_iovlen = 1,
                                   .msg_control = &control,
                                   .msg_controllen = sizeof control};
    return sendmsg(server, &message, MSG_NOSIGNAL);
}

int main(void) {
    const char *path = getenv("SEAM_FORK_SERVER");
    if (path == NULL) {
        fputs("This program is started by seamtest, not by hand.\n", stderr);
        return 2;
    }
    signal(SIGTERM, SIG_IGN); /* as a worker does */
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    snprintf(address.sun_path, sizeof address.sun_path, "%s", path);
    const int server = socket(AF_UNIX, SOCK_STREAM, 0);
    if (connect(server, (struct sockaddr *)&address, sizeof address) != 0 ||
        send_descriptors(server) < 0) {
        perror("cannot reach seamtest's fork server");
        return 2;
    }
    int status = 0;
    if (recv(server, &status, sizeof status, MSG_WAITALL) != sizeof status) {
        fputs("seamtest's fork server has gone\n", stderr);
        return 2;
    }
    if (WIFSIGNALED(status)) {
        signal(WTERMSIG(status), SIG_DFL);
        raise(WTERMSIG(status));
    }
    return WEXITSTATUS(status);
}
