/* Finds what the body reaches, sums up what is known of it, and joins its output. */
#include "translate/parser.h"

enum { MOST_SITES = 1 << 20, SHORT_FUNCTION = 400, MOST_INLINED_COPIES = 64 };

struct linker {
    struct translator *t;
    struct translation *translation;
    struct unit *last_reached;
    struct unit pointer_call; /* stands for a call through a pointer, and calls every function whose address is taken */
    const struct text *tags;
    int visited;
    struct unit *stack, *sorted;
    size_t use_count;
    bool is_opaque, calls_pointer;
};

static void refuse(struct linker *l, const char *cause)
{
    if (cause && !l->translation->refusal) l->translation->refusal = fpi_arena_print(l->t, "%s", cause);
}

static void reach(struct linker *l, struct symbol *symbol)
{
    if (symbol->is_reached || (symbol->is_builtin && !symbol->cause)) return;
    symbol->is_reached = true;
    refuse(l, symbol->cause);
    l->is_opaque |= symbol->cause || !symbol->unit;
    if (!symbol->unit)
        refuse(l, fpi_arena_print(l->t, "it uses %s, which is defined outside the text", symbol->name->spelling));
    if (symbol->kind == SYMBOL_TAG && symbol->type->record)
        l->tags = fpi_text(l->t, "@$ @;\n", l->tags, symbol->type->record->is_union ? "union" : "struct", symbol->text);
    if (!symbol->unit || symbol->unit->is_reached || symbol->is_builtin) return;
    symbol->unit->is_reached = true;
    l->last_reached = l->last_reached->next_reached = symbol->unit;
}

static void reach_all(struct linker *l, struct symbol *body)
{
    struct translation *result = l->translation;
    struct unit all = {0};
    l->last_reached = l->t->unit = &l->pointer_call;
    reach(l, body);
    for (const struct unit *unit = l->pointer_call.next_reached; unit; unit = unit->next_reached) {
        refuse(l, unit->cause);
        l->is_opaque |= unit->is_opaque;
        l->calls_pointer |= unit->calls_pointer;
        result->uses_state |= unit->uses_state;
        result->resizes |= unit->resizes;
        result->uses_doubles |= unit->uses_doubles;
        result->has_variable_arrays |= unit->has_variable_arrays;
        result->compares_pointers |= unit->compares_pointers;
        all.multiplies |= unit->multiplies;
        all.adds |= unit->adds;
        all.points_to_library |= unit->points_to_library;
        all.compares_functions |= unit->compares_functions;
        all.uses_returned_size |= unit->uses_returned_size;
        for (const struct use *use = unit->uses; use; use = use->next, l->use_count++) {
            if (!use->symbol) continue;
            reach(l, use->symbol);
            if (use->kind == USE_NAME && use->symbol->kind == SYMBOL_FUNCTION)
                fpi_note_use(l->t, USE_CALL, use->symbol);
        }
    }
    /* Only a call by name has its ternary value reduced to a sign on the host. */
    if (all.points_to_library && all.uses_returned_size)
        refuse(l, "it calls MPFR through a pointer, and uses more of the result than a comparison with 0");
    if (all.points_to_library && all.compares_functions)
        refuse(l, "it compares pointers that may be to functions of MPFR");
    result->may_contract = all.multiplies && all.adds;
}

static struct unit *callee(struct linker *l, const struct use *use)
{
    if (use->kind == USE_POINTER_CALL) return &l->pointer_call;
    return use->kind == USE_CALL && !use->symbol->is_builtin ? use->symbol->unit : NULL;
}

/* Tarjan's algorithm, which finds the cycles of calls and puts callers before their callees in l->sorted. */
static void sort_calls(struct linker *l, struct unit *unit)
{
    descend(l->t);
    unit->order = unit->lowest = ++l->visited;
    unit->below = l->stack;
    unit->is_on_stack = true;
    l->stack = unit;
    for (const struct use *use = unit->uses; use; use = use->next) {
        struct unit *next = callee(l, use);
        if (!next) continue;
        if (!next->order) sort_calls(l, next);
        if (!next->is_on_stack) continue;
        unit->is_recursive = true;
        if (next->lowest < unit->lowest) unit->lowest = next->lowest;
    }
    while (unit->lowest == unit->order && unit->is_on_stack) {
        struct unit *top = l->stack;
        l->stack = top->below;
        top->is_on_stack = false;
        top->next_sorted = l->sorted;
        l->sorted = top;
    }
    ascend(l->t);
}

static int saturated_sum(int a, int b)
{
    return a + b < MOST_SITES ? a + b : MOST_SITES;
}

/* Lists the library's calls and the literals, and returns the constants that number the literals. */
static const struct text *count_sites(struct linker *l)
{
    struct translation *result = l->translation;
    const struct text *constants = NULL;
    result->calls = fpi_arena_take(l->t, l->use_count * sizeof *result->calls);
    result->literals = fpi_arena_take(l->t, l->use_count * sizeof *result->literals);
    for (struct unit *unit = l->sorted; unit; unit = unit->next_sorted) {
        result->is_recursive |= unit->is_recursive;
        if (unit->is_recursive) unit->copies = MOST_SITES;
        unit->is_below_cycle |= unit->is_recursive;
        const size_t frames = unit->is_below_cycle ? 1 : (size_t)unit->copies; /* none yet for the body itself */
        result->helper_floats += frames * unit->floats;
        result->helper_bytes += frames * unit->bytes;
        if (unit->copies == 0) unit->copies = 1;
        for (const struct use *use = unit->uses; use; use = use->next) {
            struct unit *next = callee(l, use);
            struct name *name = use->name;
            if (next) {
                next->copies = saturated_sum(next->copies, unit->copies);
                next->callers++;
                next->is_below_cycle |= unit->is_below_cycle;
            } else if (use->kind == USE_LIBRARY) {
                if (!name->position) name->position = ++result->call_count;
                struct library_call *call = &result->calls[name->position - 1];
                *call = (struct library_call){(char *)name->spelling, saturated_sum(call->sites, unit->copies)};
            } else if (use->kind == USE_LITERAL) {
                const char *key = name->spelling; /* two digits of the base, and the string */
                if (!name->position) name->position = ++result->literal_count;
                result->literals[name->position - 1] =
                    (struct literal){(char *)key + 2, 10 * (key[0] - '0') + key[1] - '0'};
                constants =
                    fpi_text(l->t, "@constexpr int literal# = #;\n", constants, (long)use->id, name->position - 1L);
            }
        }
    }
    return constants;
}

/* The type of a parameter of the entry. */
static const struct type *by_value(const struct type *type)
{
    return type->kind == TYPE_REFERENCE && type->target->is_const && type->target->kind != TYPE_ARRAY ? type->target
                                                                                                      : type;
}

static enum parameter_kind kind_of(const struct type *type)
{
    if (is_number(type)) return PARAMETER_NUMBER;
    const unsigned holds = fpi_holds(is_pointer(type) ? type->target : type);
    if (is_pointer(type) && holds == HOLDS_MPFR) return PARAMETER_FLOATS;
    if (holds == 0 || holds & ~(unsigned)HOLDS_DATA) return PARAMETER_OTHER;
    return is_pointer(type) ? PARAMETER_DATA : PARAMETER_RECORD;
}

/* Of a parameter that a kernel can take. */
static size_t bytes_of(struct translator *t, const struct type *type)
{
    if (is_number(type)) return 0;
    if (is_pointer(type)) type = type->target;
    return type->is_variable || (type->kind == TYPE_ARRAY && !type->length) ? 0 : fpi_size_of(t, type);
}

static void describe_parameters(struct linker *l, const struct symbol *body)
{
    struct translation *result = l->translation;
    const struct member *index = body->type->parameters;
    if (!index || !is_number(by_value(index->type))) {
        refuse(l, "its first parameter is not an index");
        return;
    }
    for (const struct member *p = index->next; p; p = p->next) result->parameter_count++;
    enum parameter_kind *kind = result->parameters =
        fpi_arena_take(l->t, (size_t)result->parameter_count * sizeof *kind);
    size_t *bytes = result->parameter_bytes = fpi_arena_take(l->t, (size_t)result->parameter_count * sizeof *bytes);
    for (const struct member *p = index->next; p; p = p->next)
        if ((*kind++ = kind_of(by_value(p->type))) != PARAMETER_OTHER)
            *bytes++ = bytes_of(l->t, by_value(p->type));
        else
            refuse(
                l,
                fpi_arena_print(
                    l->t,
                    "its parameter %s is no number, struct of plain data, or pointer to plain data or to mpfr_t alone",
                    p->symbol->name ? p->symbol->name->spelling : "without a name"));
}

static char *to_string(struct translator *t, const struct text *text)
{
    char *string = fpi_arena_take(t, text->length + 1);
    fpi_flatten(text, string);
    return string;
}

static const char *inlining_of(const struct unit *unit)
{
    if (unit->is_recursive) return "FPA_OUT_OF_LINE ";
    const bool is_short = unit->block->length < SHORT_FUNCTION && unit->copies <= MOST_INLINED_COPIES;
    return unit->callers <= 1 || is_short ? "FPA_DEVICE " : "";
}

static const struct text *join_units(struct linker *l, const struct text *constants)
{
    struct translator *t = l->t;
    const struct text *records = NULL, *prototypes = NULL, *tables = NULL, *functions = NULL;
    for (const struct unit *unit = t->units; unit; unit = unit->next) {
        if (!unit->is_reached) continue;
        records = fpi_text(t, "@@", records, unit->records);
        tables = fpi_text(t, "@@", tables, unit->tables);
        if (!unit->block) continue;
        const struct text *header = fpi_text(t, "static $@", inlining_of(unit), unit->header);
        prototypes = fpi_text(t, "@@;\n", prototypes, header);
        functions = fpi_text(t, "@@\n{\n$@}\n", functions, header, unit->is_recursive ? "Run::check_stack();\n" : "",
                             unit->block);
    }
    return fpi_text(t, "using libc = Libc<Run>;\n@@@@@@", constants, l->tags, records, prototypes, tables, functions);
}

/* Appends a function that takes by value what the body takes by reference, if there is any, and returns the entry. */
static const struct text *add_entry(struct translator *t, const struct symbol *body, const struct text **all)
{
    const struct text *parameters = NULL, *arguments = NULL, *entry = body->text;
    for (const struct member *p = body->type->parameters; p; p = p->next) {
        const struct type *type = by_value(p->type);
        const char *comma = p->next ? ", " : "";
        parameters = fpi_text(t, "@@ @$", parameters, fpi_spell(t, type), p->symbol->text, comma);
        arguments = fpi_text(t, "@$@$", arguments, type == p->type ? "" : "&", p->symbol->text, comma);
        if (type != p->type) entry = fpi_text(t, "entry");
    }
    if (entry != body->text)
        *all = fpi_text(t, "@static FPA_DEVICE void entry(@)\n{\n@(@);\n}\n", *all, parameters, body->text, arguments);
    return entry;
}

void fpi_link(struct translator *t, const char *body, struct translation *translation)
{
    struct symbol *symbol = fpi_intern(t, body, strlen(body))->symbol;
    if (!symbol || symbol->is_builtin || (!symbol->cause && (symbol->kind != SYMBOL_FUNCTION || !symbol->unit)))
        fpi_abandon(t, "its text does not define the function %s", body);
    struct linker *l = NEW(t, struct linker);
    *l = (struct linker){.t = t, .translation = translation};
    reach_all(l, symbol);
    if (!translation->refusal) describe_parameters(l, symbol);
    /* In a refused text, a pointer to a function may have come from outside. */
    l->is_opaque |= translation->refusal && l->calls_pointer;
    translation->uses_state |= l->is_opaque;
    translation->resizes |= l->is_opaque;
    if (translation->refusal) return;

    t->nesting = 0;
    for (struct unit *unit = t->units; unit; unit = unit->next)
        if (unit->is_reached && !unit->order) sort_calls(l, unit);
    const struct text *text = join_units(l, count_sites(l));
    for (int i = 0; i < translation->call_count; i++)
        translation->calls_mpc |= strncmp(translation->calls[i].name, "mpc_", strlen("mpc_")) == 0;
    translation->entry = to_string(t, add_entry(t, symbol, &text));
    translation->text = to_string(t, text);
}
