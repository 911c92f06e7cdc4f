/* Literals, and the arithmetic of integer constants. */
#include <errno.h>
#include <stdlib.h>

#include "translate/parser.h"

uint64_t fpi_wrap(const struct type *type, uint64_t bits)
{
    if (type->kind == TYPE_BOOL) return bits != 0;
    const uint64_t sign = (uint64_t)1 << (8 * type->size - 1);
    bits &= 2 * sign - 1;
    return type->is_unsigned ? bits : (bits ^ sign) - sign;
}

struct value fpi_integer(struct translator *t, const struct type *type, uint64_t bits)
{
    bits = fpi_wrap(type, bits);
    const char *digits = fpi_arena_print(t, "%llu", (unsigned long long)bits);
    const struct text *text;
    if (type->size < 4 || (!type->is_unsigned && bits >> 63))
        text = fpi_text(t, "((@)$UL)", fpi_spell(t, type), digits);
    else
        text = fpi_text(t, "$$$", digits, type->is_unsigned ? "U" : "", type->size == 8 ? "L" : "");
    return (struct value){.type = type, .text = text, .is_static = true, .is_constant = true, .constant = bits};
}

bool fpi_fold(const char *sign, const struct type *type, uint64_t a, uint64_t b, uint64_t *result)
{
    const bool is_signed = !type->is_unsigned, is_less = is_signed ? (int64_t)a < (int64_t)b : a < b;
    if (fpi_is_among(sign, "<< >>")) {
        if (b >= 8 * type->size) return false;
        const uint64_t fill = is_signed && a >> 63 ? ~(uint64_t)0 : 0;
        *result = *sign == '<' ? a << b : ((a ^ fill) >> b) ^ fill;
        return true;
    }
    switch (*sign) {
    case '+': *result = a + b; break;
    case '-': *result = a - b; break;
    case '*': *result = a * b; break;
    case '&': *result = a & b; break;
    case '|': *result = a | b; break;
    case '^': *result = a ^ b; break;
    case '=': *result = a == b; break;
    case '!': *result = a != b; break;
    case '<': *result = is_less || (sign[1] && a == b); break;
    case '>': *result = !is_less && (sign[1] || a != b); break;
    default: {
        if (b == 0 || (is_signed && (int64_t)a == INT64_MIN && (int64_t)b == -1)) return false;
        const uint64_t quotient = is_signed ? (uint64_t)((int64_t)a / (int64_t)b) : a / b;
        *result = *sign == '/' ? quotient : a - quotient * b;
    }
    }
    return true;
}

static struct value parse_real(struct translator *t, const char *digits, bool is_hexadecimal)
{
    const char *end =
        digits + (is_hexadecimal ? 2 + strspn(digits + 2, "0123456789abcdefABCDEF.") : strspn(digits, "0123456789."));
    if (*end && strchr("eEpP", *end)) end += 1 + strspn(end + 1, "+-0123456789");
    if (fpi_is_among(end, "l L"))
        fpi_object(t, "it uses long double");
    else if (*end && !fpi_is_among(end, "f F"))
        fpi_give_up(t, "it uses the constant %s, whose suffix no kernel has", digits);
    take(t);
    const struct type *type = fpi_is_among(end, "f F") ? &fpi_float_type : &fpi_double_type;
    return (struct value){.type = type, .text = fpi_text(t, "$", digits), .is_static = true};
}

static struct value parse_number(struct translator *t)
{
    char *digits = fpi_arena_print(t, "%s", t->token->name->spelling), *end = digits;
    for (const char *c = digits; (*end = *c); c++) end += *c != '\'';
    const bool is_hexadecimal = digits[0] == '0' && (digits[1] | 32) == 'x';
    const bool is_binary = digits[0] == '0' && (digits[1] | 32) == 'b';
    if (strpbrk(digits, is_hexadecimal ? ".pP" : ".eE")) return parse_real(t, digits, is_hexadecimal);

    errno = 0;
    const uint64_t bits = is_binary ? strtoull(digits + 2, &end, 2) : strtoull(digits, &end, 0);
    const bool says_unsigned = strpbrk(end, "uU"), may_be_unsigned = says_unsigned || digits[0] == '0';
    if (errno || end[strspn(end, "uUlL")] || (bits >> 63 && !may_be_unsigned))
        fpi_give_up(t, "it uses the constant %s, which has no standard type", digits);
    take(t);
    const size_t size = t->in_directive || strpbrk(end, "lL") || bits >> (may_be_unsigned ? 32 : 31) ? 8 : 4;
    return fpi_integer(t, fpi_integer_type(size, says_unsigned || bits >> (8 * size - 1)), bits);
}

/* Writes the bytes that a string or a character stands for, and returns their number. */
static size_t unescape(struct translator *t, const struct token *token, char *bytes)
{
    static const char letters[] = "abefnrtv\\'\"?", meanings[] = "\a\b\033\f\n\r\t\v\\'\"?";
    size_t n = 0;
    for (const char *c = token->name->spelling + 1; c[1];) {
        if (*c++ != '\\') {
            bytes[n++] = c[-1];
        } else if (strchr(letters, *c)) {
            bytes[n++] = meanings[strchr(letters, *c++) - letters];
        } else {
            const bool is_hexadecimal = *c == 'x';
            c += is_hexadecimal;
            size_t length = strspn(c, is_hexadecimal ? "0123456789abcdefABCDEF" : "01234567");
            if (!is_hexadecimal && length > 3) length = 3;
            if (length == 0) fpi_give_up(t, "it uses the escape \\%c", *c);
            bytes[n++] = (char)strtoul(fpi_arena_print(t, "%.*s", (int)length, c), NULL, is_hexadecimal ? 16 : 8);
            c += length;
        }
    }
    return n;
}

/* A string becomes a table, so that its elements have the signedness of the program's char. */
static struct value parse_string(struct translator *t)
{
    size_t room = 0, length = 0;
    for (const struct token *token = t->token; token->kind == TOKEN_STRING; token = token->next)
        room += strlen(token->name->spelling);
    char *bytes = fpi_arena_take(t, room);
    for (; t->token->kind == TOKEN_STRING; take(t)) length += unescape(t, t->token, bytes + length);

    struct type *type = fpi_derive_type(t, TYPE_ARRAY, fpi_qualify(t, CHAR_TYPE(t), true));
    type->length = length + 1;
    const struct text *name = fpi_output_name(t, NULL), *list = NULL;
    for (size_t i = 0; i < length; i++)
        list = fpi_text(t, "@#,", list, (long)fpi_wrap(CHAR_TYPE(t), (unsigned char)bytes[i]));
    t->unit->tables = fpi_text(t, "@static constexpr @ @ = {@};\n", t->unit->tables, fpi_spell(t, type), name, list);
    return (struct value){.type = type, .text = name, .is_lvalue = true, .is_static = true, .string = bytes};
}

struct value fpi_parse_literal(struct translator *t)
{
    if (t->token->kind == TOKEN_NUMBER) return parse_number(t);
    if (t->token->kind == TOKEN_STRING) return parse_string(t);
    const char *spelling = t->token->name->spelling;
    char *bytes = fpi_arena_take(t, strlen(spelling));
    if (unescape(t, t->token, bytes) != 1) fpi_give_up(t, "it uses the constant %s, which is not one byte", spelling);
    take(t);
    return fpi_integer(t, t->source->is_cpp ? CHAR_TYPE(t) : INT_TYPE, fpi_wrap(CHAR_TYPE(t), (unsigned char)*bytes));
}
