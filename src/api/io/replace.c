#include "api/io/replace.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { LINKS_MAX = 40 };

static fpa_status_t fail_with(int error)
{
    return FPI_FAIL(FPA_EIO, "%s", strerror(error));
}

/* Unlike realpath, this follows a link to a file that does not exist yet. */
static fpa_status_t follow_links(char target[PATH_MAX], bool *exists, const char *path)
{
    char link[PATH_MAX];
    size_t kept = 0;
    for (int links = 0; links <= LINKS_MAX; links++) {
        struct stat facts;
        if (kept + strlen(path) >= PATH_MAX) return fail_with(ENAMETOOLONG);
        memcpy(target + kept, path, strlen(path) + 1);
        *exists = lstat(target, &facts) == 0;
        if (!*exists) return errno == ENOENT && *path ? FPA_OK : fail_with(errno);
        if (!S_ISLNK(facts.st_mode)) return FPA_OK;

        const ssize_t length = readlink(target, link, sizeof link - 1);
        if (length < 0) return fail_with(errno);
        link[length] = '\0';
        path = link;
        kept = *link == '/' ? 0 : fpi_directory_length(target);
    }
    return fail_with(ELOOP);
}

/* A rename checks less than opening for writing does, so this checks the rest: it must not replace a device or a
 * read-only file, nor follow a link that the kernel would not. */
static fpa_status_t check_replaceable(const char *path, bool *exists)
{
    struct stat old;
    *exists = stat(path, &old) == 0;
    if (!*exists) return errno == ENOENT ? FPA_OK : fail_with(errno);
    if (!S_ISREG(old.st_mode)) return FPI_FAIL(FPA_EIO, "it is not a regular file");
    return faccessat(AT_FDCWD, path, W_OK, AT_EACCESS) == 0 ? FPA_OK : fail_with(errno);
}

fpa_status_t fpi_find_target(char target[PATH_MAX], const char *path)
{
    bool exists = false, has_name = false;
    FPI_TRY(check_replaceable(path, &exists));
    FPI_TRY(follow_links(target, &has_name, path));

    /* /proc/self/fd can lead to a deleted file, whose link spells a name that nobody would look under. */
    return exists && !has_name ? FPI_FAIL(FPA_EIO, "it leads to a file that has no name") : FPA_OK;
}

fpa_status_t fpi_replace_file(const char *path, fpi_contents contents, void *context)
{
    char target[PATH_MAX];
    struct replacement replacement;
    FPI_TRY(fpi_find_target(target, path));
    FPI_TRY(fpi_begin_replacement(&replacement, target, USER_FILE));
    return fpi_end_replacement(&replacement, contents(replacement.file, context));
}
