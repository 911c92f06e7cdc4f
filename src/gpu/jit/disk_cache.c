/* A kernel is one file, named by a digest of its key and by its user: a header, the whole key and the image. So keys
 * whose digests collide only displace each other. A file's modification time is that of its last use.
 *
 * Files need no locks. One appears whole, by rename, and a reader that loses a race sees a miss.
 */
#include "gpu/jit/disk_cache.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <inttypes.h>
#include <limits.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>
#include <zlib.h>

#include "core/replacement.h"
#include "gpu/jit/key.h"

enum { MIB = 1 << 20, DEFAULT_LIMIT_MIB = 256, NAME_SIZE = 48, ABANDONED_SECONDS = 3600 };

/* The only names that the cache ever deletes. */
#define HEX4 "[0-9a-f][0-9a-f][0-9a-f][0-9a-f]"
#define KERNEL_PATTERN "fpa-" HEX4 HEX4 HEX4 HEX4 "*.kernel"
#define PARTIAL_PATTERN KERNEL_PATTERN ".part-??????"

static const uint32_t magic = 0x31617066; /* "fpa1" */

struct header {
    uint32_t magic;
    uint32_t checksum; /* of the image */
    uint64_t key_size, image_size;
};

/* Why this process last failed to keep a kernel, for fpi_cache_describe: the errno of a write, or OVER_LIMIT. Evicting
 * a kernel that was used since `first_use`, this process's first look at the cache, counts as OVER_LIMIT too. */
enum { NO_LOSS = 0, OVER_LIMIT = -1 };
static atomic_int loss;
static _Atomic time_t first_use;

/* ---- Settings ---- */

struct cache {
    char directory[PATH_MAX - 2 * NAME_SIZE];
    uint64_t limit;       /* bytes */
    bool malformed_limit; /* FPA_CACHE_SIZE could not be parsed, so the default applies */
};

static void read_limit(struct cache *cache)
{
    const char *text = secure_getenv("FPA_CACHE_SIZE");
    const size_t digits = text ? strspn(text, "0123456789") : 0;
    cache->malformed_limit = text && (text[digits] || digits > 12);
    cache->limit = MIB * (digits > 0 && !cache->malformed_limit ? strtoull(text, NULL, 10) : DEFAULT_LIMIT_MIB);
}

/* Returns why there is no cache, or null. */
static const char *read_settings(struct cache *cache)
{
    static const struct {
        const char *variable, *suffix;
        bool may_be_relative;
    } places[] = {{"FPA_CACHE_DIR", "", true}, {"XDG_CACHE_HOME", "/fpa", false}, {"HOME", "/.cache/fpa", false}};

    time_t never = 0;
    atomic_compare_exchange_strong(&first_use, &never, time(NULL));
    read_limit(cache);
    if (cache->limit == 0) return "FPA_CACHE_SIZE is 0";
    for (size_t i = 0; i < sizeof places / sizeof *places; i++) {
        const char *root = secure_getenv(places[i].variable);
        if (!root || !*root || (*root != '/' && !places[i].may_be_relative)) continue;
        const int length = snprintf(cache->directory, sizeof cache->directory, "%s%s", root, places[i].suffix);
        return (size_t)length < sizeof cache->directory ? NULL : "the directory's name is too long";
    }
    return "there is no home directory; set FPA_CACHE_DIR";
}

/* Makes the directory and its parents. On failure errno says why. */
static bool make_directory(struct cache *cache)
{
    for (char *slash = strchr(cache->directory + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        (void)mkdir(cache->directory, 0700);
        *slash = '/';
    }
    return mkdir(cache->directory, 0700) == 0 || errno == EEXIST;
}

/* Users who share a directory can neither read nor replace each other's files, so each has their own. */
static void locate(const struct cache *cache, const char *key, char path[PATH_MAX])
{
    (void)snprintf(path, PATH_MAX, "%s/fpa-%016" PRIx64 "-%u.kernel", cache->directory, fpi_key_digest(key), geteuid());
}

static bool is_ours(const struct stat *facts)
{
    return S_ISREG(facts->st_mode) && facts->st_uid == geteuid();
}

static uint32_t checksum(const void *bytes, size_t size)
{
    return (uint32_t)crc32_z(0, bytes, size);
}

/* ---- Reading ---- */

static bool matches_key(FILE *file, const char *key)
{
    for (const char *c = key; *c; c++)
        if (getc_unlocked(file) != (unsigned char)*c) return false;
    return true;
}

/* An image is code, so only a file that none but `owner` could have written is trusted. */
static bool read_kernel(FILE *file, const char *key, uid_t owner, struct image *image)
{
    struct stat facts;
    if (fstat(fileno(file), &facts) != 0 || !S_ISREG(facts.st_mode) || facts.st_uid != owner ||
        (facts.st_mode & (S_IWGRP | S_IWOTH)))
        return false;

    struct header header;
    if (fread(&header, sizeof header, 1, file) != 1 || header.magic != magic || header.key_size != strlen(key) ||
        header.image_size > (uint64_t)facts.st_size ||
        sizeof header + header.key_size + header.image_size != (uint64_t)facts.st_size || !matches_key(file, key))
        return false;

    const size_t size = header.image_size;
    void *bytes = malloc(size ? size : 1);
    if (!bytes || fread(bytes, 1, size, file) != size || checksum(bytes, size) != header.checksum) {
        free(bytes);
        return false;
    }
    *image = (struct image){bytes, size};
    return true;
}

static bool read_file(int directory, const char *name, const char *key, uid_t owner, struct image *image)
{
    const int descriptor = openat(directory, name, O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);
    if (descriptor < 0) return false;
    FILE *file = fdopen(descriptor, "rb");
    if (!file) {
        close(descriptor);
        return false;
    }
    const bool hit = read_kernel(file, key, owner, image);
    if (hit && directory == AT_FDCWD) (void)futimens(descriptor, NULL);
    (void)fclose(file);
    return hit;
}

static const char *system_cache(void)
{
    const char *name = secure_getenv("FPA_SYSTEM_CACHE");
    return name && *name ? name : NULL;
}

/* To name that directory is to trust its owner. Whoever compiled its files, they may since have been copied. */
static bool read_from_system(const char *key, struct image *image)
{
    DIR *directory = system_cache() ? opendir(system_cache()) : NULL;
    if (!directory) return false;
    char pattern[NAME_SIZE];
    (void)snprintf(pattern, sizeof pattern, "fpa-%016" PRIx64 "-*.kernel", fpi_key_digest(key));
    struct stat facts;
    const bool has_owner = fstat(dirfd(directory), &facts) == 0;
    bool hit = false;
    for (const struct dirent *file; has_owner && !hit && (file = readdir(directory));)
        hit = fnmatch(pattern, file->d_name, 0) == 0 &&
              read_file(dirfd(directory), file->d_name, key, facts.st_uid, image);
    closedir(directory);
    return hit;
}

bool fpi_cache_read(const char *key, struct image *image)
{
    struct cache cache;
    char path[PATH_MAX];
    if (read_settings(&cache)) return read_from_system(key, image);
    locate(&cache, key, path);
    return read_file(AT_FDCWD, path, key, geteuid(), image) || read_from_system(key, image);
}

/* ---- Eviction ---- */

struct entry {
    char name[NAME_SIZE];
    struct timespec used;
    uint64_t size;
};

struct inventory {
    struct entry *entries;
    size_t count, capacity;
    uint64_t size;
};

static void add_entry(struct inventory *inventory, const char *name, const struct stat *facts)
{
    if (inventory->count == inventory->capacity) {
        const size_t capacity = 2 * inventory->capacity + 64;
        struct entry *entries = realloc(inventory->entries, capacity * sizeof *entries);
        if (!entries) return;
        inventory->entries = entries;
        inventory->capacity = capacity;
    }
    struct entry *entry = &inventory->entries[inventory->count++];
    *entry = (struct entry){.used = facts->st_mtim, .size = (uint64_t)facts->st_size};
    (void)snprintf(entry->name, sizeof entry->name, "%.*s", NAME_SIZE - 1, name);
    inventory->size += entry->size;
}

/* Lists the user's kernels, and deletes the partial files of writers that died. The caller frees the entries. */
static struct inventory take_inventory(DIR *directory)
{
    struct inventory inventory = {0};
    for (const struct dirent *file; (file = readdir(directory));) {
        struct stat facts;
        if (fstatat(dirfd(directory), file->d_name, &facts, AT_SYMLINK_NOFOLLOW) != 0 || !is_ours(&facts)) continue;
        if (fnmatch(KERNEL_PATTERN, file->d_name, 0) == 0)
            add_entry(&inventory, file->d_name, &facts);
        else if (fnmatch(PARTIAL_PATTERN, file->d_name, 0) == 0 && facts.st_mtime < time(NULL) - ABANDONED_SECONDS)
            (void)unlinkat(dirfd(directory), file->d_name, 0);
    }
    return inventory;
}

static int compare_use(const void *left, const void *right)
{
    const struct timespec a = ((const struct entry *)left)->used, b = ((const struct entry *)right)->used;
    if (a.tv_sec != b.tv_sec) return a.tv_sec < b.tv_sec ? -1 : 1;
    return (a.tv_nsec > b.tv_nsec) - (a.tv_nsec < b.tv_nsec);
}

/* Deletes the least recently used kernels, until there is room for one of `size` bytes. */
static void make_room(const struct cache *cache, uint64_t size)
{
    DIR *directory = opendir(cache->directory);
    if (!directory) return;
    struct inventory inventory = take_inventory(directory);
    if (inventory.count > 0) qsort(inventory.entries, inventory.count, sizeof *inventory.entries, compare_use);
    for (size_t i = 0; i < inventory.count && inventory.size + size > cache->limit; i++) {
        (void)unlinkat(dirfd(directory), inventory.entries[i].name, 0);
        inventory.size -= inventory.entries[i].size;
        if (inventory.entries[i].used.tv_sec >= first_use) loss = OVER_LIMIT;
    }
    free(inventory.entries);
    closedir(directory);
}

/* ---- Writing ---- */

/* Returns NO_LOSS, OVER_LIMIT or an errno. */
static int write_kernel(const char *key, const struct image *image)
{
    const struct header header = {magic, checksum(image->bytes, image->size), strlen(key), image->size};
    const uint64_t size = sizeof header + header.key_size + header.image_size;
    struct cache cache;
    if (read_settings(&cache) || size > cache.limit) return OVER_LIMIT;
    if (!make_directory(&cache)) return errno;
    make_room(&cache, size);

    char path[PATH_MAX];
    struct replacement replacement;
    locate(&cache, key, path);
    if (fpi_begin_replacement(&replacement, path, CACHE_FILE) != FPA_OK) return errno;
    fpa_status_t status = fpi_write_all(replacement.file, &header, sizeof header);
    if (status == FPA_OK) status = fpi_write_all(replacement.file, key, header.key_size);
    if (status == FPA_OK) status = fpi_write_all(replacement.file, image->bytes, image->size);
    return fpi_end_replacement(&replacement, status) == FPA_OK ? NO_LOSS : errno;
}

void fpi_cache_write(const char *key, const struct image *image)
{
    const int lost = write_kernel(key, image);
    if (lost != NO_LOSS) loss = lost;
}

bool fpi_cache_is_writable(void)
{
    struct cache cache;
    return !read_settings(&cache) && make_directory(&cache) && access(cache.directory, W_OK) == 0;
}

/* A key is one byte of its user's lock file. The wait is limited, since the holder may have been stopped. */
void fpi_cache_reserve(const char *key)
{
    enum { TRIES = 1500, PAUSE_MICROSECONDS = 20000 };
    struct cache cache;
    if (read_settings(&cache) || !make_directory(&cache)) return;
    char path[PATH_MAX];
    (void)snprintf(path, sizeof path, "%s/fpa-%u.lock", cache.directory, geteuid());
    const int file = open(path, O_WRONLY | O_CREAT | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK, 0600);
    const struct flock byte = {.l_type = F_WRLCK, .l_start = (off_t)(fpi_key_digest(key) % INT32_MAX), .l_len = 1};
    for (int i = 0; i < TRIES && fcntl(file, F_SETLK, &byte) != 0 && (errno == EAGAIN || errno == EACCES); i++)
        (void)usleep(PAUSE_MICROSECONDS);
}

/* ---- Describing ---- */

static void describe_own(char *text, size_t size)
{
    struct cache cache;
    const char *reason = read_settings(&cache);
    if (reason) {
        (void)snprintf(text, size, "none: %s", reason);
        return;
    }
    DIR *directory = make_directory(&cache) ? opendir(cache.directory) : NULL;
    if (!directory) {
        (void)snprintf(text, size, "none: %s: %m; set FPA_CACHE_DIR", cache.directory);
        return;
    }
    const struct inventory inventory = take_inventory(directory);
    const int lost = loss;
    char room[64];
    const char *why = lost == OVER_LIMIT ? "FPA_CACHE_SIZE leaves no room" : strerror_r(lost, room, sizeof room);
    (void)snprintf(text, size, "%s: %zu kernel%s, %.1f of %" PRIu64 " MiB%s%s%s%s", cache.directory, inventory.count,
                   inventory.count == 1 ? "" : "s", (double)inventory.size / MIB, cache.limit / MIB,
                   access(cache.directory, W_OK) == 0 ? "" : ", not writable",
                   lost ? ", and some of this process's are not kept: " : "", lost ? why : "",
                   cache.malformed_limit ? " (FPA_CACHE_SIZE is ignored: it must be a whole number of MiB)" : "");
    free(inventory.entries);
    closedir(directory);
}

void fpi_cache_describe(char *text, size_t size)
{
    describe_own(text, size);
    const size_t used = strlen(text);
    if (system_cache() && access(system_cache(), R_OK | X_OK) == 0)
        (void)snprintf(text + used, size - used, "; and read-only, %s", system_cache());
    else if (system_cache())
        (void)snprintf(text + used, size - used, "; FPA_SYSTEM_CACHE is ignored: %s: %m", system_cache());
}
