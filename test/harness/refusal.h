/* Checks of calls that the library must refuse. */
#ifndef FPA_TEST_REFUSAL_H
#define FPA_TEST_REFUSAL_H

#include "harness/suite.h"

/* The call must return `status`, and give the handler one line, once. That line must be the last error, start with
 * `name`, and hold each of the space-separated `words` as a word of its own. */
#define REFUSED_AS(name, call, status, words)                                                                          \
    (begin_refusal(), end_refusal(call, status, name, words, __FILE__, __LINE__))

/* The name is that of the function in the call. */
#define REFUSED(call, status, words) REFUSED_AS(#call, call, status, words)

void begin_refusal(void);
void end_refusal(fpa_status_t got, fpa_status_t status, const char *name, const char *words, const char *file,
                 int line);

#endif
