#include "gpu/jit/tuning.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "gpu/jit/occupancy.h"

enum { LINE_SIZE = 1024, ROW_WORDS = 7, MOST_THREADS = 256, MOST_BLOCKS = 32, MOST_SAMPLED_BITS = 4096 };

/* ---- Where a table is ---- */

static fpa_status_t path_in(const char *directory, const char *suffix, const struct card *card, char path[PATH_MAX])
{
    const int length =
        snprintf(path, PATH_MAX, "%s%s/tuning-sm_%d-%d.txt", directory, suffix, card->architecture, card->processors);
    return length < PATH_MAX ? FPA_OK : FPI_FAIL(FPA_EIO, "the name of the tuning table's directory is too long");
}

static const char *named_directory(void)
{
    const char *directory = secure_getenv("FPA_TUNING_DIR");
    return directory && *directory ? directory : NULL;
}

fpa_status_t fpi_own_tuning_path(const struct card *card, char path[PATH_MAX])
{
    const char *data = secure_getenv("XDG_DATA_HOME"), *home = secure_getenv("HOME");
    if (named_directory()) return path_in(named_directory(), "", card, path);
    if (data && *data == '/') return path_in(data, "/fpa", card, path);
    if (home && *home == '/') return path_in(home, "/.local/share/fpa", card, path);
    return FPI_FAIL(FPA_EIO, "there is no home directory; set FPA_TUNING_DIR");
}

static bool exists(const char *path)
{
    return access(path, F_OK) == 0;
}

static bool find_table(const struct card *card, char path[PATH_MAX])
{
    if (fpi_own_tuning_path(card, path) == FPA_OK && exists(path)) return true;
    return !named_directory() && path_in(FPA_DATA_DIR, "", card, path) == FPA_OK && exists(path);
}

/* ---- A line ---- */

struct line {
    int count; /* up to one more than a row has */
    char *words[ROW_WORDS + 1];
};

static struct line split(char *text)
{
    static const char spaces[] = " \t\r\n";
    struct line line = {0};
    char *rest = NULL;
    text[strcspn(text, "#")] = '\0';
    for (char *word = strtok_r(text, spaces, &rest); word && line.count <= ROW_WORDS;
         word = strtok_r(NULL, spaces, &rest))
        line.words[line.count++] = word;
    return line;
}

static fpa_status_t read_number(const char *what, const char *word, int most, int *number)
{
    char *end = NULL;
    const long value = strtol(word, &end, 10);
    if (*end || value < 1 || value > most)
        return FPI_FAIL(FPA_EINVAL, "%s is \"%.20s\", but must be from 1 to %d", what, word, most);
    *number = (int)value;
    return FPA_OK;
}

static fpa_status_t read_power_of_2(const char *what, const char *word, int least, int most, int *number)
{
    if (read_number(what, word, most, number) == FPA_OK && *number >= least && !(*number & (*number - 1)))
        return FPA_OK;
    return FPI_FAIL(FPA_EINVAL, "%s is \"%.20s\", but must be a power of 2 from %d to %d", what, word, least, most);
}

static fpa_status_t read_name(const char *what, const char *word, const char *const *names, int count, int *index)
{
    for (*index = 0; *index < count; ++*index)
        if (strcmp(word, names[*index]) == 0) return FPA_OK;
    return FPI_FAIL(FPA_EINVAL, "there is no %s \"%.20s\"", what, word);
}

static fpa_status_t read_row(const struct line *line, int *family, struct choice *row)
{
    int method, staged;
    if (line->count != ROW_WORDS)
        return FPI_FAIL(FPA_EINVAL, "a row must have a family, bits, lanes, a method, an access, threads and blocks");
    FPI_TRY(read_name("family", line->words[0], fpi_family_names, FAMILIES, family));
    FPI_TRY(read_number("bits", line->words[1], FPA_PREC_MAX, &row->bits));
    FPI_TRY(read_power_of_2("lanes", line->words[2], 1, 32, &row->lanes));
    FPI_TRY(read_name("method", line->words[3], fpi_method_names, METHODS, &method));
    FPI_TRY(read_name("access", line->words[4], (const char *const[]){"direct", "staged"}, 2, &staged));
    FPI_TRY(read_power_of_2("threads", line->words[5], 32, MOST_THREADS, &row->threads));
    FPI_TRY(read_number("blocks", line->words[6], MOST_BLOCKS, &row->blocks));
    row->method = (enum method)method;
    row->staged = staged;
    return FPA_OK;
}

/* The planner overrules any other choice that a kernel could not follow. */
static fpa_status_t check_row(const struct card *card, int family, const struct choice *row)
{
    if (row->method == METHOD_SAMPLES && (family != FAMILY_POWER || row->bits > MOST_SAMPLED_BITS))
        return FPI_FAIL(FPA_EINVAL, "samples are only for powers of up to %d bits", MOST_SAMPLED_BITS);
    if (row->blocks > fpi_resident_blocks(card, (struct shared_need){0}, row->threads / 32))
        return FPI_FAIL(FPA_EINVAL, "an SM does not hold %d blocks of %d threads", row->blocks, row->threads);
    return FPA_OK;
}

static fpa_status_t append(struct choice *rows, const struct choice *row)
{
    int count = 0;
    while (rows[count].bits) count++;
    if (count == MOST_TUNED_ROWS) return FPI_FAIL(FPA_EINVAL, "a family has over %d rows", MOST_TUNED_ROWS);
    if ((count > 0 && row->bits < rows[count - 1].bits) || (count > 1 && row->bits == rows[count - 2].bits))
        return FPI_FAIL(FPA_EINVAL, "a family's rows must go by rising bits, with at most two for one width");
    rows[count] = *row;
    return FPA_OK;
}

/* ---- A file ---- */

static fpa_status_t check_heading(const struct line *line, const struct card *card)
{
    int format, architecture, processors;
    char *const *words = line->words;
    if (line->count < 2 || strcmp(words[0], "fpa-tuning") != 0)
        return FPI_FAIL(FPA_EINVAL, "a table must start with \"fpa-tuning\", as those of 'fpa-tune --save' do");
    if (read_number("format", words[1], INT_MAX, &format) != FPA_OK || format != TUNING_FORMAT)
        return FPI_FAIL(FPA_EINVAL, "its format is \"%.20s\", and this library reads format %d", words[1],
                        TUNING_FORMAT);
    if (line->count != 4 || strncmp(words[2], "sm_", 3) != 0)
        return FPI_FAIL(FPA_EINVAL, "the heading must end with the architecture and the count of SMs");
    FPI_TRY(read_number("the architecture", words[2] + 3, INT_MAX, &architecture));
    FPI_TRY(read_number("the count of SMs", words[3], INT_MAX, &processors));
    if (architecture == card->architecture && processors == card->processors) return FPA_OK;
    return FPI_FAIL(FPA_EINVAL, "it is for sm_%d with %d SMs, and the card is sm_%d with %d", architecture, processors,
                    card->architecture, card->processors);
}

static fpa_status_t add_row(const struct line *line, const struct card *card, struct tuning *tuning)
{
    int family;
    struct choice row;
    FPI_TRY(read_row(line, &family, &row));
    FPI_TRY(check_row(card, family, &row));
    return append(tuning->rows[family], &row);
}

/* `*number` is left at the line of a failure. */
static fpa_status_t read_lines(FILE *file, const struct card *card, struct tuning *tuning, int *number)
{
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    bool has_heading = false;
    char text[LINE_SIZE];
    for (*number = 1; fgets(text, sizeof text, file); ++*number) {
        if (!strchr(text, '\n') && !feof(file)) return FPI_FAIL(FPA_EINVAL, "the line is too long, or is not UTF-8");
        const struct line line = split(text + (strncmp(text, byte_order_mark, 3) == 0 ? 3 : 0));
        if (line.count == 0) continue;
        FPI_TRY(has_heading ? add_row(&line, card, tuning) : check_heading(&line, card));
        has_heading = true;
    }
    if (ferror(file)) return FPI_FAIL(FPA_EIO, "%s", strerror(errno));
    return has_heading ? FPA_OK : FPI_FAIL(FPA_EINVAL, "it is empty");
}

static fpa_status_t read_file(const struct card *card, struct tuning *tuning)
{
    FILE *file = fopen(tuning->path, "re");
    if (!file) return FPI_FAIL(FPA_EIO, "%s: %s", tuning->path, strerror(errno));
    int number = 0;
    const fpa_status_t status = read_lines(file, card, tuning, &number);
    (void)fclose(file);
    return status == FPA_OK ? FPA_OK : FPI_FAIL(status, "%s, line %d: %s", tuning->path, number, fpi_cause());
}

fpa_status_t fpi_read_tuning(const struct card *card, struct tuning **tuning)
{
    char path[PATH_MAX];
    *tuning = NULL;
    if (!find_table(card, path)) return FPA_OK;
    struct tuning *read = calloc(1, sizeof *read);
    if (!read) return FPI_FAIL(FPA_ENOMEM, "%s: the host is out of memory", path);
    (void)stpcpy(read->path, path);
    const fpa_status_t status = read_file(card, read);
    if (status == FPA_OK)
        *tuning = read;
    else
        free(read);
    return status;
}
