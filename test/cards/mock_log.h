/* What the mock libraries share. */
#ifndef FPA_TEST_MOCK_LOG_H
#define FPA_TEST_MOCK_LOG_H

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

/* Appends to the file that MOCK_LOG names, if any. */
__attribute__((format(printf, 1, 2))) static inline void mock_log(const char *format, ...)
{
    const char *path = getenv("MOCK_LOG");
    FILE *file = path ? fopen(path, "ae") : NULL;
    if (!file) return;
    va_list arguments;
    va_start(arguments, format);
    vfprintf(file, format, arguments);
    va_end(arguments);
    fclose(file);
}

static inline int mock_setting(const char *variable, int otherwise)
{
    const char *text = getenv(variable);
    return text ? (int)strtol(text, NULL, 10) : otherwise;
}

#endif
