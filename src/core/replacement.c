#include "core/replacement.h"

#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

enum { NAME_ATTEMPTS = 1000, RANDOM_CHARACTERS = 6 };

static fpa_status_t fail_with(int error)
{
    fpi_set_cause("%s", strerror(error));
    errno = error;
    return FPA_EIO;
}

fpa_status_t fpi_hidden_stem(char stem[PATH_MAX], const char *target)
{
    const char *name = target + fpi_directory_length(target);
    const int length = snprintf(stem, PATH_MAX, "%.*s.fpa-%08lx", (int)(name - target), target,
                                crc32_z(0, (const Bytef *)name, strlen(name)));
    return length < PATH_MAX ? FPA_OK : fail_with(ENAMETOOLONG);
}

/* The temporary name is random, because process ids repeat between the machines that share a directory. */
static void draw_characters(char text[RANDOM_CHARACTERS])
{
    static const char alphabet[] = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";
    static atomic_uint serial;
    uint64_t number = 0;
    if (getrandom(&number, sizeof number, GRND_NONBLOCK) < 0) number = (uint64_t)getpid() * NAME_ATTEMPTS + serial++;
    for (int i = 0; i < RANDOM_CHARACTERS; i++, number /= sizeof alphabet - 1)
        text[i] = alphabet[number % (sizeof alphabet - 1)];
}

/* mkstemp would not apply the umask, which cannot be read safely beside other threads. */
static fpa_status_t create_temporary(struct replacement *replacement, const char *stem, mode_t mode)
{
    const int length = snprintf(replacement->temporary, PATH_MAX, "%s.part-%*s", stem, RANDOM_CHARACTERS, "");
    if (length >= PATH_MAX) return fail_with(ENAMETOOLONG);
    for (int attempt = 0; attempt < NAME_ATTEMPTS; attempt++) {
        draw_characters(replacement->temporary + length - RANDOM_CHARACTERS);
        replacement->file = open(replacement->temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
        if (replacement->file >= 0) return FPA_OK;
        if (errno != EEXIST && errno != EINTR) break;
    }
    const int error = errno;
    fpi_set_cause("no file can be made in its directory: %s", strerror(error));
    errno = error;
    return FPA_EIO;
}

/* Copies the old file's owner, group and mode. Some file systems have none of those, so errors are ignored. */
static void inherit(int file, const struct stat *old)
{
    const bool same_group = fchown(file, old->st_uid, old->st_gid) == 0 || fchown(file, (uid_t)-1, old->st_gid) == 0;
    const mode_t mode = old->st_mode & 0777;

    /* If the group could not be kept, the new group gets no more rights than others had. */
    (void)fchmod(file, same_group ? mode : mode & (0707 | mode << 3));
}

fpa_status_t fpi_begin_replacement(struct replacement *replacement, const char *target, enum file_kind kind)
{
    replacement->target = target;
    replacement->kind = kind;
    if (kind == CACHE_FILE) return create_temporary(replacement, target, 0600);

    char stem[PATH_MAX];
    struct stat old;
    const bool exists = stat(target, &old) == 0;
    FPI_TRY(fpi_hidden_stem(stem, target));
    FPI_TRY(create_temporary(replacement, stem, exists ? 0600 : 0666));
    if (exists) inherit(replacement->file, &old);
    return FPA_OK;
}

fpa_status_t fpi_write_all(int file, const void *bytes, size_t size)
{
    for (size_t done = 0; done < size;) {
        const ssize_t written = write(file, (const char *)bytes + done, size - done);
        if (written > 0)
            done += (size_t)written;
        else if (written == 0 || errno != EINTR)
            return fail_with(written ? errno : ENOSPC);
    }
    return FPA_OK;
}

/* Makes the rename durable. Errors are ignored, since the rename has happened, and some file systems cannot do this. */
static void sync_directory(const char *target)
{
    char path[PATH_MAX];
    (void)snprintf(path, sizeof path, "%.*s.", (int)fpi_directory_length(target), target);
    const int directory = (int)TEMP_FAILURE_RETRY(open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC));
    if (directory < 0) return;
    (void)TEMP_FAILURE_RETRY(fsync(directory));
    (void)close(directory);
}

fpa_status_t fpi_end_replacement(struct replacement *replacement, fpa_status_t status)
{
    const bool syncs = replacement->kind == USER_FILE;
    if (status == FPA_OK && syncs && TEMP_FAILURE_RETRY(fsync(replacement->file)) != 0) status = fail_with(errno);

    /* An interrupted close loses nothing of a file that is synced. */
    if (close(replacement->file) != 0 && !(syncs && errno == EINTR) && status == FPA_OK) status = fail_with(errno);
    if (status == FPA_OK && TEMP_FAILURE_RETRY(rename(replacement->temporary, replacement->target)) != 0)
        status = fail_with(errno);

    const int error = errno;
    if (status != FPA_OK)
        (void)unlink(replacement->temporary);
    else if (syncs)
        sync_directory(replacement->target);
    errno = error;
    return status;
}
