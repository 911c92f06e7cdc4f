#include "gpu/jit/message.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/replacement.h"

struct envelope {
    struct msghdr header;
    struct iovec body;
    _Alignas(struct cmsghdr) char control[CMSG_SPACE(sizeof(int))];
};

static void address(struct envelope *e, const struct message *message, bool has_file)
{
    *e = (struct envelope){.body = {(void *)message, sizeof *message}};
    e->header = (struct msghdr){.msg_iov = &e->body,
                                .msg_iovlen = 1,
                                .msg_control = has_file ? e->control : NULL,
                                .msg_controllen = has_file ? sizeof e->control : 0};
}

static bool post(int socket, const struct message *message, int file)
{
    struct envelope e;
    address(&e, message, file >= 0);
    struct cmsghdr *rights = CMSG_FIRSTHDR(&e.header);
    if (rights) {
        *rights =
            (struct cmsghdr){.cmsg_len = CMSG_LEN(sizeof file), .cmsg_level = SOL_SOCKET, .cmsg_type = SCM_RIGHTS};
        memcpy(CMSG_DATA(rights), &file, sizeof file);
    }
    return TEMP_FAILURE_RETRY(sendmsg(socket, &e.header, MSG_NOSIGNAL)) > 0;
}

bool fpi_send_message(int socket, const struct message *message, const struct image *contents)
{
    if (!contents) return post(socket, message, -1);
    const int file = memfd_create("fpa-kernel", MFD_CLOEXEC);
    if (file < 0) return false;
    const bool sent = fpi_write_all(file, contents->bytes, contents->size) == FPA_OK && post(socket, message, file);
    close(file);
    return sent;
}

static struct image read_whole(int file)
{
    struct stat facts;
    char *bytes = fstat(file, &facts) == 0 ? calloc((size_t)facts.st_size + 1, 1) : NULL;
    if (bytes && pread(file, bytes, (size_t)facts.st_size, 0) == facts.st_size)
        return (struct image){bytes, (size_t)facts.st_size};
    free(bytes);
    return (struct image){0};
}

bool fpi_receive_message(int socket, struct message *message, struct image *contents)
{
    struct envelope e;
    address(&e, message, true);
    *contents = (struct image){0};

    /* A side that ends with messages unread resets the connection, and what it had sent follows that error. */
    ssize_t size = 0;
    do size = recvmsg(socket, &e.header, MSG_CMSG_CLOEXEC);
    while (size < 0 && (errno == EINTR || errno == ECONNRESET));
    if (size != sizeof *message) return false;

    const struct cmsghdr *rights = CMSG_FIRSTHDR(&e.header);
    int file = -1;
    if (!rights || rights->cmsg_len != CMSG_LEN(sizeof file)) return true;
    memcpy(&file, CMSG_DATA(rights), sizeof file);
    *contents = read_whole(file);
    close(file);
    return true;
}
