#include "output.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "api/io/replace.h"
#include "fail.h"

enum { SUFFIX_SIZE = 8 };

static struct replacement replacement;
static bool is_replacing;
static char lock[PATH_MAX + SUFFIX_SIZE]; /* the file of this process's lock, or empty */

static void abandon_replacement(void)
{
    if (is_replacing) fpi_end_replacement(&replacement, FPA_EIO);
    is_replacing = false;
}

static void remove_hidden_files(void)
{
    abandon_replacement();
    if (*lock) unlink(lock);
    *lock = '\0';
}

static _Noreturn void fail_to_write(const struct output *output)
{
    fail("cannot write %s: %s", output->name, strerror(errno));
}

static void require_written(const struct output *output, fpa_status_t status)
{
    if (status != FPA_OK) fail("cannot write %s: %s", output->name, fpi_cause());
}

/* ---- Names ---- */

static const char *base_name(const char *path)
{
    return path + fpi_directory_length(path);
}

static const char *directory_of(char directory[PATH_MAX], const struct output *output)
{
    snprintf(directory, PATH_MAX, "%.*s.", (int)fpi_directory_length(output->target), output->target);
    return directory;
}

bool is_same_output(const struct output *a, const struct output *b)
{
    char directory[PATH_MAX];
    struct stat of_a, of_b;
    return strcmp(base_name(a->target), base_name(b->target)) == 0 && stat(directory_of(directory, a), &of_a) == 0 &&
           stat(directory_of(directory, b), &of_b) == 0 && of_a.st_dev == of_b.st_dev && of_a.st_ino == of_b.st_ino;
}

/* ---- Refusing early ---- */

/* Refuses the old files that rename would not replace, though they and their directory can both be written. */
static void check_rename(const struct output *output)
{
    char directory[PATH_MAX];
    struct statx old;
    struct stat around;
    if (statx(AT_FDCWD, output->target, 0, STATX_UID, &old) != 0 || stat(directory_of(directory, output), &around) != 0)
        return;
    const uid_t user = geteuid();
    if (around.st_mode & S_ISVTX && user != 0 && user != old.stx_uid && user != around.st_uid)
        fail("cannot replace %s: it is another user's, in a sticky directory", output->name);
    if (old.stx_attributes & STATX_ATTR_MOUNT_ROOT)
        fail("cannot replace %s: it is a mount point; mount its directory instead", output->name);
}

void output_init(struct output *output, const char *name)
{
    *output = (struct output){.name = name};
    struct stat old;
    const bool exists = stat(name, &old) == 0;
    errno = EISDIR;
    if (exists && (S_ISDIR(old.st_mode) || faccessat(AT_FDCWD, name, W_OK, AT_EACCESS) != 0)) fail_to_write(output);
    /* /dev/stdout can also lead to a file that has no name. */
    output->is_stream = exists && (!S_ISREG(old.st_mode) || old.st_nlink == 0);
    if (output->is_stream) return;

    require_written(output, fpi_find_target(output->target, name));
    check_rename(output);
    atexit(remove_hidden_files);
    signal(SIGXFSZ, SIG_IGN); /* so that `ulimit -f` is an error like a full disk */

    /* A trial write of one byte, since a full disk still has room for an empty file. */
    FILE *trial = begin_replacement(output);
    if (fputc(0, trial) == EOF || fclose(trial) != 0) fail_to_write(output);
    abandon_replacement();
}

/* ---- Locking ---- */

/* Returns false if its last holder removed the lock's file meanwhile. Some file systems of clusters have no locks, and
 * there it goes on without one. */
static bool take_lock(const struct output *output, const char *path)
{
    const int file = open(path, O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0666);
    if (file < 0) fail("cannot lock %s by %s: %s", output->name, path, strerror(errno));
    if (flock(file, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
        fail("%s is in use by another run; each needs a file of its own", output->name);
    struct stat held, named;
    if (fstat(file, &held) != 0) fail_to_write(output);
    if (stat(path, &named) == 0 && named.st_ino == held.st_ino) return true;
    close(file);
    return false;
}

void lock_output(const struct output *output)
{
    char stem[PATH_MAX], path[sizeof lock];
    require_written(output, fpi_hidden_stem(stem, output->target));
    snprintf(path, sizeof path, "%s.lock", stem);
    while (!take_lock(output, path)) continue;
    memcpy(lock, path, sizeof lock);

    DIR *directory = opendir(directory_of(path, output));
    if (!directory) return;
    snprintf(path, sizeof path, "%s.part-", base_name(stem));
    for (const struct dirent *file; (file = readdir(directory));)
        if (strncmp(file->d_name, path, strlen(path)) == 0) unlinkat(dirfd(directory), file->d_name, 0);
    closedir(directory);
}

/* ---- Replacing ---- */

FILE *begin_replacement(const struct output *output)
{
    if (!output->is_stream) require_written(output, fpi_begin_replacement(&replacement, output->target, USER_FILE));
    is_replacing = !output->is_stream;
    FILE *stream =
        is_replacing ? fdopen(fcntl(replacement.file, F_DUPFD_CLOEXEC, 0), "wb") : fopen(output->name, "wbe");
    if (!stream) fail_to_write(output);
    return stream;
}

void end_replacement(const struct output *output, FILE *stream)
{
    if (fclose(stream) != 0) fail_to_write(output);
    is_replacing = false;
    if (!output->is_stream) require_written(output, fpi_end_replacement(&replacement, FPA_OK));
}
