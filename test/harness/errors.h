/* What the library prints on stderr. */
#ifndef FPA_TEST_ERRORS_H
#define FPA_TEST_ERRORS_H

void capture_stderr(void);

/* Ends the capture. Null words expect no line at all. */
void expect_one_line(const char *words);

#endif
