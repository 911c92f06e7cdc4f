/* What the library and fpa-compile say to each other, over a socket of the type SOCK_SEQPACKET. Texts and images travel
 * as anonymous files beside the messages, so neither side ever waits for the other to read much. */
#ifndef FPA_GPU_JIT_MESSAGE_H
#define FPA_GPU_JIT_MESSAGE_H

#include <stdint.h>

#include "gpu/driver/driver.h"

/* To fpa-compile, with the text of a kernel, it is an order; without one, it makes that order urgent.
 * From fpa-compile, it comes with the image, or without one if the compile has failed. */
struct message {
    uint64_t number; /* of the order */
    uint64_t digest; /* of the kernel's key, which shows that both sides would make the same image */
    int32_t architecture;
    float seconds; /* that the compile took */
};

/* `contents` may be null. It raises no SIGPIPE. */
bool fpi_send_message(int socket, const struct message *message, const struct image *contents);

/* Waits for a message. Returns false once the other side has gone. The contents are null if there are none, or no
 * memory for them, and are otherwise followed by a zero. */
bool fpi_receive_message(int socket, struct message *message, struct image *contents);

#endif
