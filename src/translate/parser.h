/* The parser. It makes one pass, in which each construct that it reads gives its own output. */
#ifndef FPA_TRANSLATE_PARSER_H
#define FPA_TRANSLATE_PARSER_H

#include "translate/token.h"
#include "translate/type.h"

/* ---- Names: scope.c ---- */

enum symbol_kind {
    SYMBOL_LOCAL,
    SYMBOL_TABLE,
    SYMBOL_ENUMERATOR,
    SYMBOL_TYPE,
    SYMBOL_FUNCTION,
    SYMBOL_TAG,
    SYMBOL_UNREAD
};

struct symbol {
    enum symbol_kind kind;
    struct name *name;
    const struct type *type;
    const struct text *text;
    struct unit *unit; /* that defines it, or null for a function that has only a prototype */
    const char *cause; /* why one of its declarations could not be read */
    struct symbol *shadowed, *below;
    int scope;
    bool is_builtin, is_reached;
    bool is_constant; /* an integer, with this value */
    uint64_t constant;
    const char *string;    /* what it always holds or points to, if that is a string literal */
    const char *operators; /* that are overloaded for a tag's type, as a list of words */
    bool escapes;          /* a local whose address is stored somewhere */
    struct token *clash;   /* the end of an expression whose order matters if it escapes */
};

struct symbol *fpi_declare(struct translator *t, enum symbol_kind kind, struct name *name, const struct type *type);
void fpi_push_symbol(struct translator *t, struct symbol *symbol);

/* Forgets the symbols of the scopes inside this one. A scope is opened by t->scope++. */
void fpi_return_to_scope(struct translator *t, int scope);

/* The symbol that an identifier stands for, or null. */
struct symbol *fpi_look_up(struct translator *t, const struct token *token);

struct use *fpi_note_use(struct translator *t, enum use_kind kind, struct symbol *symbol);

/* Adds a local of a fixed size to what the function takes of the stack. */
void fpi_count_local(struct translator *t, const struct type *type);

/* Declares a variable at the top of the function, where no jump can pass it. */
const struct text *fpi_temporary(struct translator *t, const struct type *type);

/* ---- Values: value.c, order.c, operator.c, constant.c ---- */

/* In a value's reads and writes, the bits of HOLDS_ stand for memory, and those from FIRST_PART on for the parts of
 * struct function. Raising and testing flags count as reads, since each commutes with its like. */
enum { RAISES_FLAGS = 1 << 8, TESTS_FLAGS = 1 << 9, USES_SETTINGS = 1 << 10, FIRST_PART = 1 << 11 };

/* How much of an integer a kernel and the host are sure to agree on. */
enum agreement { AGREE_ON_VALUE, AGREE_ON_SIGN, AGREE_ON_TRUTH };

struct value {
    const struct type *type;
    const struct text *text;
    uint64_t reads, writes;
    bool is_lvalue;
    bool is_copy;     /* of what is an lvalue in C++, to which a reference would bind */
    bool is_static;   /* may initialize a table */
    bool is_constant; /* an integer or a null pointer, with this value, which is extended by its sign */
    enum agreement agreement;
    uint64_t constant;
    struct symbol *local;             /* that an lvalue is in, or that a pointer points into, if that is known */
    struct symbol *symbol;            /* if it is just a name */
    const struct text *subscript;     /* the arguments of Run::at, if it is such a call */
    const char *string;               /* its bytes, if it is known to be a string literal */
    const struct value *alternatives; /* the condition and both arms of a ?: between functions of MPFR */
};

/* The result of an operation, with the effects of its operands. The second may be null. */
struct value fpi_result(const struct type *type, const struct text *text, const struct value *a, const struct value *b);

/* Reads an lvalue, or lets an array or a function decay. */
struct value fpi_rvalue(struct translator *t, struct value v);
struct value fpi_condition(struct translator *t, struct value v);
struct value fpi_address(struct translator *t, struct value v);

/* As in an assignment, or in a cast. */
struct value fpi_coerce(struct translator *t, struct value v, const struct type *type);

/* Adds an operand's effects to those of the operands with which it is unsequenced, and objects if their order matters.
 */
void fpi_add_unsequenced(struct translator *t, struct value *all, const struct value *operand);

/* Notes that any pointer may lead to a local, which may be null. */
void fpi_escape(struct translator *t, struct symbol *local);

/* The bits that stand for what a local holds of some types, or other memory if it is null, or for an lvalue's object.
 */
uint64_t fpi_effect(struct translator *t, struct symbol *local, unsigned holds);
uint64_t fpi_effect_on(struct translator *t, const struct value *v);

struct value fpi_unary(struct translator *t, const char *sign, struct value v);
struct value fpi_binary(struct translator *t, const char *sign, struct value a, struct value b);
struct value fpi_choose(struct translator *t, struct value condition, struct value a, struct value b);
struct value fpi_subscript(struct translator *t, struct value base, struct value index);
struct value fpi_assign(struct translator *t, const char *sign, struct value target, struct value v);
struct value fpi_step(struct translator *t, const char *sign, struct value target, bool is_postfix);

struct value fpi_integer(struct translator *t, const struct type *type, uint64_t bits);

/* The bits converted to an integer type. */
uint64_t fpi_wrap(const struct type *type, uint64_t bits);

/* Both operands have this integer type. Returns false where C leaves the result undefined. */
bool fpi_fold(const char *sign, const struct type *type, uint64_t a, uint64_t b, uint64_t *result);

/* A number, a character or a string. */
struct value fpi_parse_literal(struct translator *t);

/* ---- Expressions: expression.c, call.c, library.c ---- */

struct value fpi_parse_expression(struct translator *t);
struct value fpi_parse_assignment(struct translator *t);
struct value fpi_parse_constant(struct translator *t);

/* From the opening parenthesis. The name is null in a call through a pointer. */
struct value fpi_parse_call(struct translator *t, struct value function, const struct token *name);

/* An identifier that has no symbol, with its arguments if it is called. */
struct value fpi_parse_undeclared(struct translator *t);

/* The member of Libc that a function of the prelude is. */
const struct text *fpi_libc_function(struct translator *t, const struct symbol *symbol);

/* From the opening parenthesis. The effects of all the arguments go to `call`. */
struct value *fpi_parse_arguments(struct translator *t, int *count, struct value *call);

/* Whether the next token names a function of MPFR, MPC or GMP. */
bool fpi_sees_library_function(const struct translator *t);
struct value fpi_parse_library_function(struct translator *t);

/* The member _mpfr_sign, which MPFR_SIGN reads. */
struct value fpi_sign_of(struct translator *t, struct value number);

/* ---- Names from outside the text: outside.c ---- */

/* Without std:: or __builtin_. */
const char *fpi_without_prefix(const char *name);

/* Gives up at the next token, which should have been declared. */
_Noreturn void fpi_undeclared(struct translator *t, bool is_type);

/* Whether the tokens around an undeclared name show that it is a type. */
bool fpi_starts_outside_type(const struct translator *t, const struct token *name);
const struct type *fpi_parse_outside_type(struct translator *t);

/* With its arguments, if it is called. */
struct value fpi_parse_outside_name(struct translator *t);

/* Stands for a value of unknown type, in a unit that is refused already. */
struct value fpi_outside_value(struct translator *t);

/* ---- C++: cpp.c ---- */

/* Finds the operators that a skipped declaration overloads, from its first token. */
void fpi_note_overloads(struct translator *t, const struct token *token);

/* Returns the operand, and objects if the operator is overloaded for its type. */
struct value fpi_operand(struct translator *t, const char *sign, struct value v);

/* A call of std::min, std::max or std::swap. */
struct value fpi_parse_std_template(struct translator *t);

/* From after a for's parenthesis, up to its body. The result has an open brace, and is null if there is no range. */
const struct text *fpi_parse_range(struct translator *t, const struct token *open);

/* ---- Declarations: specifier.c, declarator.c, initializer.c, declaration.c ---- */

struct specifiers {
    const struct type *type; /* null if it is taken from the initializer */
    bool is_typedef, is_static, is_extern, is_const;
};

bool fpi_starts_type(struct translator *t, const struct token *token);
struct specifiers fpi_parse_specifiers(struct translator *t);

/* Sets the name, or null if there is none. */
const struct type *fpi_parse_declarator(struct translator *t, const struct type *type, struct name **name);
const struct type *fpi_parse_type_name(struct translator *t);

/* Empties t->lengths, and returns it as a statement, or null. */
const struct text *fpi_take_lengths(struct translator *t);

/* The result's type is complete, and its text is a list in braces if `is_list` comes back true. */
struct value fpi_parse_initializer(struct translator *t, const struct type *type, bool *is_list);

const struct text *fpi_parse_declaration(struct translator *t);

/* ---- Statements and the whole text: statement.c, file.c, link.c ---- */

/* From the opening brace. */
void fpi_parse_function(struct translator *t, struct symbol *function, const struct type *type);
struct value fpi_parse_statement_expression(struct translator *t);

/* Reads the prelude and the text into t->units. */
void fpi_parse_file(struct translator *t);

/* Fills in the translation from what the body reaches. Its pointers are into the arena. */
void fpi_link(struct translator *t, const char *body, struct translation *translation);

#endif
