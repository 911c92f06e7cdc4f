#include "arguments.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "fail.h"

static void print_help(const struct argument *arguments, int count, const char *synopsis, const char *description)
{
    printf("Usage: %s %s [OPTION...]\n%s\n", program_name, synopsis, description);
    for (const struct argument *argument = arguments; argument < arguments + count; argument++) {
        char usage[32];
        snprintf(usage, sizeof usage, "%s %s", argument->name, argument->placeholder ? argument->placeholder : "");
        printf("  %-17s %s", usage, argument->help);
        if (argument->text) printf(" (default: %s)", argument->text);
        putchar('\n');
    }
}

bool read_options(struct argument *arguments, int count, const char *synopsis, const char *description, int argc,
                  char **argv)
{
    enum { MOST_ARGUMENTS = 32, FIRST_KEY = 256 };
    struct option known[1 + MOST_ARGUMENTS + 1] = {{"help", no_argument, NULL, 'h'}};
    const char *given[MOST_ARGUMENTS] = {0}; /* kept apart until the end, since the help shows the defaults */
    assert(count <= MOST_ARGUMENTS);
    for (int i = 0; i < count; i++)
        known[1 + i] = (struct option){arguments[i].name + strlen("--"),
                                       arguments[i].placeholder ? required_argument : no_argument, NULL, FIRST_KEY + i};
    optind = 0;
    for (int key; (key = next_option(argc, argv, known)) != -1;) {
        if (key == OPERAND) refuse("there is no option '%s'", optarg);
        if (key == 'h') {
            print_help(arguments, count, synopsis, description);
            return false;
        }
        given[key - FIRST_KEY] = optarg ? optarg : "";
    }
    for (int i = 0; i < count; i++)
        if (given[i]) arguments[i].text = given[i];
    return true;
}

bool read_command_options(struct argument *arguments, int count, const char *description, int argc, char **argv)
{
    return read_options(arguments, count, argv[0], description, argc, argv);
}

uint64_t whole_argument(const struct argument *argument, uint64_t least, uint64_t most)
{
    return read_number(argument->name, argument->text, least, most);
}

void init_real_argument(mpfr_ptr x, const struct argument *argument, fpa_prec_t prec)
{
    mpfr_init2(x, prec);
    mpfr_clear_flags();
    const bool is_read = mpfr_set_str(x, argument->text, 0, MPFR_RNDN) == 0;
    if (is_read && (mpfr_underflow_p() || mpfr_overflow_p()))
        refuse("%s: '%s' is outside the range of exponents", argument->name, argument->text);
    if (!is_read || !mpfr_number_p(x)) refuse("%s: '%s' is not a finite number", argument->name, argument->text);
}

char *take_item(struct argument *argument, char separator)
{
    const char *end = strchr(argument->text, separator);
    const size_t length = end ? (size_t)(end - argument->text) : strlen(argument->text);
    char *item = memcpy(allocate(length + 1, 1), argument->text, length);
    argument->text = end ? end + 1 : NULL;
    return item;
}

bool init_range_argument(mpfr_ptr low, mpfr_ptr high, const struct argument *argument, fpa_prec_t prec)
{
    struct argument rest = *argument;
    char *first = take_item(&rest, ':');
    init_real_argument(low, &(struct argument){.name = argument->name, .text = first}, prec);
    free(first);
    init_real_argument(high, rest.text ? &rest : argument, prec);
    if (rest.text && !mpfr_less_p(low, high))
        refuse("%s: in '%s', LO is not under HI at %ld bits", argument->name, argument->text, prec);
    MPFR_DECL_INIT(span, 64);
    mpfr_sub(span, high, low, MPFR_RNDU);
    /* It is cut into up to 2^52 parts. */
    if (rest.text && (mpfr_inf_p(span) || mpfr_get_exp(span) < mpfr_get_emin() + 64))
        refuse("%s: in '%s', HI - LO is at the end of the range of exponents", argument->name, argument->text);
    return rest.text != NULL;
}
