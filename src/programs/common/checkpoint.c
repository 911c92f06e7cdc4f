#include "checkpoint.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <omp.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <zlib.h>

#include "fail.h"
#include "progress.h"
#include "team.h"

static const char magic[] = "fpa checkpoint ";
static const char version[] = "2\n";

enum { PATH, INTERVAL, LIMIT };
/* By default a run computes at least this many times as long as it saves. */
enum { WORK_FOR_SAVE = 20 };
enum { DEFAULT_INTERVAL = 600, EXIT_STOPPED = 3, CHECKSUM_SIZE = sizeof(uint32_t) };

static struct {
    const char *path;        /* null without checkpoints */
    struct output file;      /* the leader's */
    struct block parameters; /* a line for each, and then an empty one */
    uint64_t first_format;   /* that of the run's first checkpoint */
    double interval, next_save, end;
    bool chooses_interval, has_polled, is_resumed;
    struct archive resumed;
} run = {.first_format = 2};

static volatile sig_atomic_t is_signalled;

void list_checkpoint_arguments(struct argument *rows)
{
    rows[PATH] = (struct argument){"--checkpoint", "FILE", NULL,
                                   "resume from this file if it exists; save to it at intervals and on a signal"};
    rows[INTERVAL] = (struct argument){"--save-every", "S", NULL,
                                       "the seconds between saves (default: 600, or more if saves are slow)"};
    rows[LIMIT] = (struct argument){"--stop-after", "S", NULL, "save and stop after this many seconds"};
}

bool keeps_checkpoints(void)
{
    return run.path != NULL;
}

bool began_in_format_1(void)
{
    return run.first_format == 1;
}

bool is_checkpoint(const struct output *output)
{
    return run.path && is_same_output(output, &run.file);
}

/* ---- Resuming ---- */

static void append_text(struct block *block, const char *text)
{
    append_to_block(block, text, strlen(text));
}

static void list_parameters(const char *command, const struct argument *arguments, int count, unsigned ignored)
{
    append_text(&run.parameters, command);
    for (const struct argument *argument = arguments; argument < arguments + count; argument++) {
        if (ignored >> (argument - arguments) & 1 || !argument->text) continue;
        append_text(&run.parameters, "\n");
        append_text(&run.parameters, argument->name);
        append_text(&run.parameters, *argument->text ? " " : "");
        /* Numbers may start with any white space. */
        append_text(&run.parameters, argument->text + strspn(argument->text, " \t\n\v\f\r"));
    }
    /* The null is for check_parameters, and is not saved. */
    append_to_block(&run.parameters, "\n\n", 3);
    run.parameters.size--;
}

/* The CRC-32 of the first `size` bytes. It leaves the stream after them. */
static uint32_t checksum_of(struct archive *archive, size_t size)
{
    unsigned char bytes[1 << 16];
    uLong checksum = 0;
    rewind(archive->stream);
    for (size_t done = 0; done < size; done += sizeof bytes) {
        const size_t length = size - done < sizeof bytes ? size - done : sizeof bytes;
        keep_bytes(archive, bytes, length);
        checksum = crc32_z(checksum, bytes, length);
    }
    return (uint32_t)checksum;
}

static void check_format(struct archive *archive)
{
    struct stat facts;
    char start[sizeof magic + sizeof version - 2];
    if (fstat(fileno(archive->stream), &facts) != 0) fail("cannot read %s: %s", run.path, strerror(errno));
    if (fread(start, sizeof start, 1, archive->stream) != 1 || memcmp(start, magic, sizeof magic - 1) != 0)
        fail("%s is not a checkpoint; name another file, or remove it", run.path);
    const char *found = start + sizeof magic - 1;
    if (found[0] < '1' || found[0] > version[0] || found[1] != '\n')
        fail("%s is a checkpoint in the format of a later release", run.path);
    archive->has_format_1 = found[0] == '1';

    uint32_t stored = 0;
    const uint32_t checksum = checksum_of(archive, (size_t)facts.st_size - CHECKSUM_SIZE);
    keep_bytes(archive, &stored, CHECKSUM_SIZE);
    if (stored != checksum) fail("%s is damaged or cut short: its checksum is wrong", run.path);
    fseek(archive->stream, sizeof start, SEEK_SET);
}

static void check_parameters(struct archive *archive)
{
    char *line = NULL;
    size_t capacity = 0;
    for (const char *own = run.parameters.bytes; *own; own += strcspn(own, "\n") + 1) {
        const int length = (int)strcspn(own, "\n");
        const int found = (int)getline(&line, &capacity, archive->stream) - 1;
        if (found < 0) fail("%s is damaged: its parameters do not end", run.path);
        if (found != length || memcmp(line, own, (size_t)length) != 0)
            fail("%s is a checkpoint from other parameters: it has '%.*s' where this run has '%.*s'", run.path,
                 found < 200 ? found : 200, line, length < 200 ? length : 200, own);
    }
    free(line);
}

/* Returns null if the checkpoint does not exist. */
static FILE *open_file(void)
{
    /* Opening a pipe would otherwise wait for a writer. */
    const int file = open(run.path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file < 0 && errno == ENOENT) return NULL;
    FILE *stream = file < 0 ? NULL : fdopen(file, "rb");
    if (!stream) fail("cannot read %s: %s", run.path, strerror(errno));
    return stream;
}

static bool open_old_file(void)
{
    run.resumed.stream = open_file();
    if (!run.resumed.stream) return false;
    check_format(&run.resumed);
    check_parameters(&run.resumed);
    run.first_format = 1;
    if (!run.resumed.has_format_1) keep_bytes(&run.resumed, &run.first_format, sizeof run.first_format);
    return true;
}

struct archive *checkpoint_resumed(void)
{
    return run.is_resumed ? &run.resumed : NULL;
}

void checkpoint_close(void)
{
    if (run.resumed.stream) fclose(run.resumed.stream);
    run.resumed.stream = NULL;
    run.is_resumed = false;
}

void checkpoint_load(struct state state)
{
    if (run.is_resumed) state.keep(&run.resumed, state.context);
    checkpoint_close();
}

/* ---- Saving ---- */

static bool continues_with(FILE *stream, const char *text)
{
    while (*text && getc(stream) == (unsigned char)*text) text++;
    return !*text;
}

/* Fails if the file now holds something else. The lock stops only other runs, and only where the file system has
 * locks. */
static void require_own_file(void)
{
    FILE *old = open_file();
    if (!old) return;
    const int format = continues_with(old, magic) ? getc(old) : EOF;
    if (format < '1' || format > version[0] || !continues_with(old, "\n") || !continues_with(old, run.parameters.bytes))
        fail("%s is no longer this run's checkpoint: another process has written it, so it is left as it is", run.path);
    fclose(old);
}

static void save(struct state state)
{
    struct archive archive = {.stream = is_leader() ? begin_replacement(&run.file) : NULL, .name = run.path};
    keep_bytes(&archive, (char *)magic, sizeof magic - 1);
    keep_bytes(&archive, (char *)version, sizeof version - 1);
    keep_bytes(&archive, run.parameters.bytes, run.parameters.size);
    keep_bytes(&archive, &run.first_format, sizeof run.first_format);
    state.keep(&archive, state.context);
    keep_bytes(&archive, &(uint32_t){archive.checksum}, CHECKSUM_SIZE);
    if (!is_leader()) return;
    require_own_file();
    end_replacement(&run.file, archive.stream);
}

void checkpoint_poll(struct state state)
{
    enum { GO_ON, SAVE, STOP };
    const bool is_first = !run.has_polled;
    run.has_polled = true;
    if (!run.path || is_first) return;
    const double now = omp_get_wtime();
    const int64_t wish = team_number(is_signalled || now >= run.end ? STOP : now >= run.next_save ? SAVE : GO_ON, MOST);
    if (wish == GO_ON) return;
    save(state);
    /* No rank goes on before the leader has finished. */
    if (team_number(wish, MOST) == STOP) quit(EXIT_STOPPED, "stopped; the same command resumes from %s", run.path);
    const double end = omp_get_wtime();
    run.next_save = end + fmax(run.interval, run.chooses_interval ? WORK_FOR_SAVE * (end - now) : 0);
}

/* ---- Starting ---- */

static void note_signal(int number)
{
    (void)number;
    is_signalled = 1;
}

void catch_stop_signals(int argc, char **argv)
{
    /* Batch systems warn by the last three, and mpirun passes SIGUSR1 on with no SIGKILL after it. SIGPIPE comes when
     * Ctrl-C has ended the reader of a pipe first. */
    static const int signals[] = {SIGTERM, SIGINT, SIGHUP, SIGPIPE, SIGUSR1, SIGUSR2, SIGXCPU};
    bool has_option = false;
    for (int i = 1; i < argc; i++) has_option |= strncmp(argv[i], "--checkpoint", strlen("--checkpoint")) == 0;
    for (size_t i = 0; has_option && i < sizeof signals / sizeof *signals; i++) {
        /* What the caller has set to be ignored, as nohup does, stays so. */
        struct sigaction old;
        if (sigaction(signals[i], NULL, &old) == 0 && old.sa_handler != SIG_IGN)
            sigaction(signals[i], &(struct sigaction){.sa_handler = note_signal, .sa_flags = SA_RESTART}, NULL);
    }
}

void checkpoint_start(const char *command, const struct argument *arguments, int count, unsigned ignored)
{
    const struct argument *rows = arguments + count - CHECKPOINT_ARGUMENTS;
    run.path = rows[PATH].text;
    for (int row = INTERVAL; row <= LIMIT; row++)
        if (rows[row].text && !run.path) refuse("%s needs --checkpoint", rows[row].name);
    if (!run.path) return;
    if (!*run.path) refuse("--checkpoint needs the name of a file");
    const double now = omp_get_wtime();
    run.interval = rows[INTERVAL].text ? (double)whole_argument(&rows[INTERVAL], 0, UINT32_MAX) : DEFAULT_INTERVAL;
    run.chooses_interval = !rows[INTERVAL].text;
    run.next_save = now + run.interval;
    run.end = rows[LIMIT].text ? now + (double)whole_argument(&rows[LIMIT], 0, UINT32_MAX) : INFINITY;

    run.resumed = (struct archive){.name = run.path, .loads = true};
    if (is_leader()) {
        list_parameters(command, arguments, count - CHECKPOINT_ARGUMENTS, ignored);
        output_init(&run.file, run.path);
        if (run.file.is_stream) fail("%s is not a checkpoint, nor any regular file", run.path);
        lock_output(&run.file);
        run.is_resumed = open_old_file();
    }
    team_broadcast(&run.is_resumed, sizeof run.is_resumed);
    team_broadcast(&run.first_format, sizeof run.first_format);
    if (run.is_resumed) log_progress("resuming from %s", run.path);
}
