/* fpa-eigen: the smallest eigenvalue of an ill-conditioned matrix, in confirmed digits. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "common/arguments.h"
#include "common/fail.h"
#include "common/progress.h"
#include "common/team.h"
#include "hankel.h"
#include "journal.h"
#include "search.h"
#include "text.h"

const char program_name[] = "fpa-eigen";

static const char synopsis[] = "(--beta B --order N | --matrix FILE)";
static const char description[] =
    "Prints the smallest eigenvalue of the Hankel matrix H[i][j] = Gamma((i + j + 1) / B) / B, for 0 <= i, j < N, or\n"
    "of a symmetric positive definite matrix in a text file. It is rounded to nearest, and an error bound confirms\n"
    "every digit. Progress goes to stderr.\n"
    "\n"
    "Example: fpa-eigen --beta 7/4 --order 100 --digits 40\n"
    "\n"
    "FPA_BACKEND=auto|cuda|cpu chooses the back end. Under mpirun the ranks share the matrix.\n"
    "Exit status: 0, 1 after a failure or too few bits, 2 after a bad option, 3 after stopping at a checkpoint.\n";

/* FPA_PREC_MAX bits hold no more. */
enum { MOST_DIGITS = 19700 };

enum { BETA, ORDER, MATRIX, DIGITS, PREC, METHOD, VERSION, CHECKPOINT, ARGUMENTS = CHECKPOINT + CHECKPOINT_ARGUMENTS };

/* Appends the digits at *text to the number, and returns how many there were. */
static size_t take_digits(mpz_ptr number, const char **text)
{
    const size_t count = strspn(*text, "0123456789");
    for (size_t i = 0; i < count; i++) {
        mpz_mul_ui(number, number, 10);
        mpz_add_ui(number, number, (unsigned long)(*(*text)++ - '0'));
    }
    return count;
}

static struct beta beta_argument(const struct argument *argument)
{
    const char *rest = argument->text;
    mpq_t beta;
    mpq_init(beta);
    mpz_ptr numerator = mpq_numref(beta), denominator = mpq_denref(beta);
    take_digits(numerator, &rest);
    if (*rest == '.') {
        rest++;
        mpz_ui_pow_ui(denominator, 10, take_digits(numerator, &rest));
    } else if (*rest == '/') {
        rest++;
        mpz_set_ui(denominator, 0);
        take_digits(denominator, &rest);
    }
    if (*rest || mpz_sgn(numerator) == 0 || mpz_sgn(denominator) == 0)
        refuse("%s: '%s' is not a positive number such as 7/4, 2 or 0.5", argument->name, argument->text);
    mpq_canonicalize(beta);
    if (mpz_cmp_ui(numerator, MOST_BETA_TERM) > 0 || mpz_cmp_ui(denominator, MOST_BETA_TERM) > 0)
        refuse("%s: as a fraction, '%s' has a term over %lu", argument->name, argument->text, MOST_BETA_TERM);
    const struct beta result = {mpz_get_ui(numerator), mpz_get_ui(denominator)};
    mpq_clear(beta);
    return result;
}

static struct request read_request(const struct argument *arguments)
{
    const char *method = arguments[METHOD].text;
    struct request request = {.digits = whole_argument(&arguments[DIGITS], 1, MOST_DIGITS),
                              .uses_secant = strcmp(method, "secant") == 0};
    if (!request.uses_secant && strcmp(method, "inverse") != 0)
        refuse("--method: '%s' is neither inverse nor secant", method);
    if (arguments[PREC].text) request.prec = (fpa_prec_t)whole_argument(&arguments[PREC], FPA_PREC_MIN, FPA_PREC_MAX);
    return request;
}

static struct problem read_problem(const struct argument *arguments)
{
    if (arguments[MATRIX].text) {
        if (arguments[BETA].text || arguments[ORDER].text) refuse("--matrix goes with neither --beta nor --order");
        return text_problem(arguments[MATRIX].text);
    }
    if (!arguments[BETA].text || !arguments[ORDER].text) refuse("give both --beta and --order, or else --matrix");
    const struct beta beta = beta_argument(&arguments[BETA]);
    return hankel_problem(beta, whole_argument(&arguments[ORDER], 1, MOST_ORDER));
}

/* A checkpoint identifies a table by its contents, and not by its file's name. */
static void start_checkpoints(struct argument *arguments, const struct problem *problem)
{
    static char table[64];
    snprintf(table, sizeof table, "of order %zu with checksum %08" PRIx32, problem->order, problem->checksum);
    if (arguments[MATRIX].text) arguments[MATRIX].text = table;
    checkpoint_start(program_name, arguments, ARGUMENTS, 0);
    journal_start();
}

static void print_eigenvalue(struct argument *arguments)
{
    const struct request request = read_request(arguments);
    const struct problem problem = read_problem(arguments);
    start_checkpoints(arguments, &problem);
    require(fpa_sync());
    log_progress(team_size() > 1 ? "order %zu, on the %s back end, with %zu ranks" : "order %zu, on the %s back end",
                 problem.order, fpa_backend_name(), team_size());
    char *eigenvalue = find_eigenvalue(&problem, request);
    if (fpa_left_to_host() > 0) log_progress("the CPU computed %" PRIu64 " elements for the GPU", fpa_left_to_host());
    puts(eigenvalue);
    journal_end();
    free(eigenvalue);
    free(problem.data);
}

int main(int argc, char **argv)
{
    struct argument arguments[ARGUMENTS] = {
        [BETA] = {"--beta", "B", NULL, "a positive fraction or decimal, such as 7/4 or 0.5"},
        [ORDER] = {"--order", "N", NULL, "the number of rows"},
        [MATRIX] = {"--matrix", "FILE", NULL, "a table with one row a line; - is stdin"},
        [DIGITS] = {"--digits", "D", "20", "how many significant digits to print"},
        [PREC] = {"--prec", "BITS", NULL, "the precision, up to 65536 (default: as many as the digits need)"},
        [METHOD] = {"--method", "NAME", "inverse", "inverse (iteration), or secant (on the determinant)"},
        [VERSION] = {"--version", NULL, NULL, "print the library's version"},
    };
    list_checkpoint_arguments(&arguments[CHECKPOINT]);
    catch_stop_signals(argc, argv);
    team_start(argc, argv);
    if (read_options(arguments, ARGUMENTS, synopsis, description, argc, argv)) {
        if (arguments[VERSION].text)
            printf("fpa %s\n", fpa_version());
        else
            print_eigenvalue(arguments);
    }
    require_output();
    return team_end(EXIT_SUCCESS);
}
