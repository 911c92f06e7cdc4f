#include "harness/errors.h"

#include <string.h>
#include <unistd.h>

#include "harness/suite.h"

static FILE *captured;
static int real_stderr;

void capture_stderr(void)
{
    captured = tmpfile();
    real_stderr = dup(STDERR_FILENO);
    REQUIRE(captured && dup2(fileno(captured), STDERR_FILENO) >= 0, "stderr cannot be captured");
}

void expect_one_line(const char *words)
{
    char lines[2000] = {0};
    dup2(real_stderr, STDERR_FILENO);
    close(real_stderr);
    rewind(captured);
    const size_t length = fread(lines, 1, sizeof lines - 1, captured);
    (void)fclose(captured);
    EXPECT(words ? strstr(lines, words) && strchr(lines, '\n') == lines + length - 1 : length == 0, "stderr has \"%s\"",
           lines);
}
