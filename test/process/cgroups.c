/* Limits on memory by cgroups, on mock files. */
#include <dlfcn.h>
#include <ftw.h>
#include <limits.h>
#include <malloc.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "harness/suite.h"

enum { MIB = 1 << 20, MOST_FILES = 10 };

struct file {
    const char *path, *text; /* in the text, @ is the mock root */
};

#define NO_LIMIT "9223372036854771712\n"
#define OTHER_MOUNTS                                                                                                   \
    "22 1 8:1 / / rw,relatime shared:1 - ext4 /dev/sda1 rw\n"                                                          \
    "30 22 0:26 / @/cpu rw shared:8 - cgroup cgroup rw,cpu,cpuacct\n"
#define VERSION_1_MOUNT "31 22 0:27 / @/v1 rw,nosuid shared:9 - cgroup cgroup rw,memory\n"
#define VERSION_2_MOUNT "32 22 0:28 / @/v2 rw,nosuid shared:4 master:2 - cgroup2 cgroup2 rw,nsdelegate\n"

/* Each leaves about 100 MB. */
static const struct layout {
    const char *name;
    struct file files[MOST_FILES];
} layouts[] = {
    {"version 2, in a container",
     {{"cgroup", "0::/\n"},
      {"mountinfo", OTHER_MOUNTS VERSION_2_MOUNT},
      {"v2/memory.max", "900000000\n"},
      {"v2/memory.current", "850000000\n"},
      {"v2/memory.stat", "anon 100000000\nfile 740000000\nshmem 700000000\ninactive_file 25000000\n"
                         "active_file 15000000\nslab_reclaimable 10000000\n"}}},
    {"version 2, under Slurm",
     {{"cgroup", "0::/slurm/job_7/step_0/task_1\n"},
      {"mountinfo", OTHER_MOUNTS VERSION_2_MOUNT},
      {"v2/slurm/memory.max", "64000000000\n"},
      {"v2/slurm/job_7/memory.max", "900000000\n"},
      {"v2/slurm/job_7/memory.current", "800000000\n"},
      {"v2/slurm/job_7/step_0/memory.max", "800000000\n"},
      {"v2/slurm/job_7/step_0/memory.current", "1000000\n"},
      {"v2/slurm/job_7/step_0/task_1/memory.max", "max\n"},
      {"v2/slurm/job_8/memory.max", "0\n"}}},
    {"version 1 beside version 2, under Slurm",
     {{"cgroup", "5:cpu,cpuacct:/other\n4:memory:/slurm/job_7/step_0\n1:name=systemd:/other\n0::/other\n"},
      {"mountinfo", OTHER_MOUNTS VERSION_2_MOUNT VERSION_1_MOUNT},
      {"v1/memory.limit_in_bytes", NO_LIMIT},
      {"v1/other/memory.limit_in_bytes", "0\n"},
      {"v1/slurm/job_7/memory.limit_in_bytes", "900000000\n"},
      {"v1/slurm/job_7/memory.usage_in_bytes", "900000000\n"},
      {"v1/slurm/job_7/memory.stat", "active_file 0\ntotal_inactive_file 50000000\ntotal_active_file 50000000\n"},
      {"v1/slurm/job_7/step_0/memory.limit_in_bytes", NO_LIMIT}}},
    {"version 1, in a group within a container whose name needs escapes",
     {{"cgroup", "4:blkio,memory:/machine\\x2d1/inner\n"},
      {"mountinfo", OTHER_MOUNTS "29 22 0:27 /machine @/wrong rw - cgroup cgroup rw,blkio,memory\n"
                                 "31 22 0:27 /machine\\134x2d1 @/v\\0401 rw - cgroup cgroup rw,blkio,memory\n"},
      {"v 1/memory.limit_in_bytes", NO_LIMIT},
      {"v 1/inner/memory.limit_in_bytes", "100000000\n"}}},
    {"version 1, under a limit that the container hides",
     {{"cgroup", "4:memory:/pod/box\n"},
      {"mountinfo", "31 22 0:27 /pod/box @/v1 ro - cgroup cgroup rw,memory\n"},
      {"v1/memory.limit_in_bytes", NO_LIMIT},
      {"v1/memory.usage_in_bytes", "20000000\n"},
      {"v1/memory.stat", "hierarchical_memory_limit 120000000\n"}}},
};

static char root[] = "/tmp/fpa-cgroups-XXXXXX";

/* If set, it runs before the library reads its groups. */
static void (*before_reading)(void);

FILE *fopen(const char *path, const char *mode) // NOLINT
{
    FILE *(*open_file)(const char *, const char *) = NULL;
    *(void **)&open_file = dlsym(RTLD_NEXT, "fopen");
    if (strcmp(path, "/proc/self/cgroup") != 0 && strcmp(path, "/proc/self/mountinfo") != 0)
        return open_file(path, mode);
    if (before_reading) before_reading();
    char mock[PATH_MAX];
    snprintf(mock, sizeof mock, "%s%s", root, strrchr(path, '/'));
    return open_file(mock, mode);
}

static void write_file(struct file file)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", root, file.path);
    for (char *slash = strchr(path + sizeof root, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(path, 0700);
        *slash = '/';
    }
    FILE *f = fopen(path, "we");
    EXPECT(f, "%s cannot be written", path);
    for (const char *c = file.text; *c; c++) *c == '@' ? fputs(root, f) : fputc(*c, f);
    EXPECT(fclose(f) == 0, "%s cannot be written", path);
}

static void set_up(const struct layout *layout)
{
    memset(root + sizeof root - sizeof "XXXXXX", 'X', strlen("XXXXXX"));
    EXPECT(mkdtemp(root), "there is no temporary directory");
    for (const struct file *file = layout->files; file < layout->files + MOST_FILES && file->path; file++)
        write_file(*file);
    fpa_set_error_handler(NULL, NULL);
}

static int remove_entry(const char *path, const struct stat *facts, int kind, struct FTW *position)
{
    (void)facts, (void)kind, (void)position;
    return remove(path);
}

static void tear_down(void)
{
    before_reading = NULL;
    nftw(root, remove_entry, MOST_FILES, FTW_DEPTH | FTW_PHYS);
}

static fpa_status_t init_mebibytes(fpa_ptr x, size_t mebibytes)
{
    return fpa_init(x, mebibytes << 10, 8192);
}

START_TEST(the_tightest_group_counts)
{
    set_up(&layouts[_i]);
    fpa_t x;
    const fpa_status_t over = init_mebibytes(x, 96);
    EXPECT(over == FPA_ENOMEM && strstr(fpa_last_error(), "memory left"), "%s: the limit is not seen",
           layouts[_i].name);
    EXPECT(init_mebibytes(x, 84) == FPA_OK, "%s: %s", layouts[_i].name, fpa_last_error());
    fpa_clear(x);
    tear_down();
}
END_TEST

/* ---- Usage that grows ---- */

static const struct layout growing = {
    "", {{"cgroup", "0::/job\n"}, {"mountinfo", VERSION_2_MOUNT}, {"v2/job/memory.max", "209715200\n"}}};

static size_t resident_at_start, ranks, peak;

static size_t resident_bytes(void)
{
    char line[128];
    FILE *f = fopen("/proc/self/statm", "re");
    EXPECT(f && fgets(line, sizeof line, f) && fclose(f) == 0, "the size of the process cannot be read");
    return strtoul(strchr(line, ' '), NULL, 10) * (size_t)sysconf(_SC_PAGESIZE);
}

/* As if that many processes did what this one does. */
static void charge_group(void)
{
    const size_t resident = resident_bytes();
    const size_t used = resident > resident_at_start ? ranks * (resident - resident_at_start) : 0;
    char text[32];
    snprintf(text, sizeof text, "%zu\n", used);
    write_file((struct file){"v2/job/memory.current", text});
    if (used > peak) peak = used;
}

static void start_charging(size_t count)
{
    set_up(&growing);
    resident_at_start = resident_bytes();
    ranks = count;
    before_reading = charge_group;
}

START_TEST(small_arrays_add_up)
{
    enum { ARRAYS = 150 };
    static fpa_t arrays[ARRAYS];
    start_charging(1);
    size_t made = 0;
    while (made < ARRAYS && init_mebibytes(arrays[made], 2) == FPA_OK) made++;
    EXPECT(made > 60 && made < 100, "%zu arrays of 2 MiB fit in 200", made);
    while (made > 0) fpa_clear(arrays[--made]);
    tear_down();
}
END_TEST

START_TEST(ranks_that_allocate_at_once_are_refused_in_time)
{
    mallopt(M_PERTURB, 0); /* Meson sets it, and malloc then writes the whole block */
    start_charging(4);
    fpa_t x;
    EXPECT(init_mebibytes(x, 120) == FPA_ENOMEM && strstr(fpa_last_error(), "meanwhile"), "4 x 120 MiB fit in 200");
    EXPECT(peak < (size_t)200 * MIB, "the group took %zu bytes", peak);
    tear_down();
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, the_tightest_group_counts, 0, (int)LENGTH(layouts));
    tcase_add_test(tests, small_arrays_add_up);
    tcase_add_test(tests, ranks_that_allocate_at_once_are_refused_in_time);
}
