#include "replace.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/file.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include "fail.h"

enum { MOST_LINKS = 40, SUFFIX_SIZE = 32 };

/* This process's hidden files, or empty. */
static char temporary[PATH_MAX + SUFFIX_SIZE], lock[PATH_MAX + SUFFIX_SIZE];

static void clear_away(void)
{
    if (*temporary) unlink(temporary);
    if (*lock) unlink(lock);
    *temporary = *lock = '\0';
}

static _Noreturn void fail_to_write(const struct output *output)
{
    fail("cannot write %s: %s", output->name, strerror(errno));
}

/* ---- Names ---- */

/* With its last slash. */
static size_t directory_length(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? (size_t)(slash + 1 - path) : 0;
}

static const char *base_name(const char *path)
{
    return path + directory_length(path);
}

static const char *directory_of(char directory[PATH_MAX], const struct output *output)
{
    snprintf(directory, PATH_MAX, "%.*s.", (int)directory_length(output->target), output->target);
    return directory;
}

static void follow_links(struct output *output)
{
    char link[PATH_MAX];
    const char *path = output->name;
    size_t kept = 0;
    for (int links = 0; links <= MOST_LINKS; links++, path = link) {
        errno = ENAMETOOLONG;
        if (kept + strlen(path) >= PATH_MAX - 2 * SUFFIX_SIZE) fail_to_write(output);
        memcpy(output->target + kept, path, strlen(path) + 1);
        const ssize_t length = readlink(output->target, link, sizeof link - 1);
        if (length < 0) return;
        link[length] = '\0';
        kept = *link == '/' ? 0 : directory_length(output->target);
    }
    errno = ELOOP;
    fail_to_write(output);
}

bool is_same_output(const struct output *a, const struct output *b)
{
    char directory[PATH_MAX];
    struct stat of_a, of_b;
    return strcmp(base_name(a->target), base_name(b->target)) == 0 && stat(directory_of(directory, a), &of_a) == 0 &&
           stat(directory_of(directory, b), &of_b) == 0 && of_a.st_dev == of_b.st_dev && of_a.st_ino == of_b.st_ino;
}

/* ---- Refusing early ---- */

/* What a rename over an old file would refuse, though the file and its directory can both be written. */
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
    if (!exists && (errno != ENOENT || !*name)) fail_to_write(output);
    errno = EISDIR;
    if (exists && (S_ISDIR(old.st_mode) || faccessat(AT_FDCWD, name, W_OK, AT_EACCESS) != 0)) fail_to_write(output);
    /* /dev/stdout can also lead to a file that has no name. */
    output->is_stream = exists && (!S_ISREG(old.st_mode) || old.st_nlink == 0);
    if (output->is_stream) return;

    follow_links(output);
    const char *base = base_name(output->target);
    snprintf(output->stem, PATH_MAX, "%.*s.fpa-%08lx", (int)(base - output->target), output->target,
             crc32_z(0, (const Bytef *)base, strlen(base)));
    check_rename(output);
    atexit(clear_away);
    signal(SIGXFSZ, SIG_IGN); /* so that `ulimit -f` is an error like a full disk */

    /* A byte, since a disk that is full still has room for an empty file. */
    FILE *trial = begin_replacement(output);
    if (fputc(0, trial) == EOF || fclose(trial) != 0) fail_to_write(output);
    unlink(temporary);
    *temporary = '\0';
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
    char path[sizeof lock];
    snprintf(path, sizeof path, "%s.lock", output->stem);
    while (!take_lock(output, path)) continue;
    memcpy(lock, path, sizeof lock);

    DIR *directory = opendir(directory_of(path, output));
    if (!directory) return;
    snprintf(path, sizeof path, "%s.part-", base_name(output->stem));
    for (const struct dirent *file; (file = readdir(directory));)
        if (strncmp(file->d_name, path, strlen(path)) == 0) unlinkat(dirfd(directory), file->d_name, 0);
    closedir(directory);
}

/* ---- Replacing ---- */

/* Some file systems have neither owners nor modes, so a refusal is no failure. */
static void inherit(int file, const struct stat *old)
{
    const bool same_group = fchown(file, old->st_uid, old->st_gid) == 0 || fchown(file, (uid_t)-1, old->st_gid) == 0;
    const mode_t mode = old->st_mode & 0777;
    /* Another group gets only what everyone had. */
    fchmod(file, same_group ? mode : mode & (0707 | mode << 3));
}

/* The name is random, so that no two runs write one file, even on two machines and without a lock. */
static FILE *open_temporary(const struct output *output)
{
    unsigned long number = 0;
    if (getentropy(&number, sizeof number) != 0) return NULL;
    snprintf(temporary, sizeof temporary, "%s.part-%016lx", output->stem, number);
    struct stat old;
    const bool exists = stat(output->target, &old) == 0;
    const int file = open(temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, exists ? 0600 : 0666);
    if (file < 0) return NULL;
    if (exists) inherit(file, &old);
    return fdopen(file, "wb");
}

FILE *begin_replacement(const struct output *output)
{
    FILE *stream = output->is_stream ? fopen(output->name, "wbe") : open_temporary(output);
    if (!stream) fail_to_write(output);
    return stream;
}

/* Makes the rename last. It has happened, and some file systems cannot do this, so a refusal is no failure. */
static void sync_directory(const struct output *output)
{
    char path[PATH_MAX];
    const int directory = open(directory_of(path, output), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (directory < 0) return;
    fsync(directory);
    close(directory);
}

void end_replacement(const struct output *output, FILE *stream)
{
    if (fflush(stream) != 0 || (!output->is_stream && fsync(fileno(stream)) != 0) || fclose(stream) != 0)
        fail_to_write(output);
    if (output->is_stream) return;
    if (rename(temporary, output->target) != 0) fail_to_write(output);
    *temporary = '\0';
    sync_directory(output);
}
