/* Builds the output from pieces. */
#include <stdarg.h>

#include "translate/translator.h"

enum { MOST_LENGTH = 1 << 26 };

static const struct text *join(struct translator *t, const struct text *left, const struct text *right)
{
    if (!left || !right) return left ? left : right;
    if (left->length + right->length > MOST_LENGTH) fpi_abandon(t, "its text is too long");
    struct text *both = NEW(t, struct text);
    *both = (struct text){.length = left->length + right->length, .left = left, .right = right};
    return both;
}

static const struct text *piece(struct translator *t, const char *bytes, size_t length)
{
    if (length == 0) return NULL;
    struct text *text = NEW(t, struct text);
    *text = (struct text){.length = length, .bytes = bytes};
    return text;
}

const struct text *fpi_text(struct translator *t, const char *pattern, ...)
{
    const struct text *text = NULL;
    va_list arguments;
    va_start(arguments, pattern);
    while (*pattern) {
        const size_t plain = strcspn(pattern, "@$#");
        if (plain) {
            text = join(t, text, piece(t, pattern, plain));
        } else if (*pattern == '@') {
            text = join(t, text, va_arg(arguments, const struct text *));
        } else {
            const char *string =
                *pattern == '$' ? va_arg(arguments, const char *) : fpi_arena_print(t, "%ld", va_arg(arguments, long));
            text = join(t, text, piece(t, string, strlen(string)));
        }
        pattern += plain ? plain : 1;
    }
    va_end(arguments);
    return text;
}

/* Only the shorter part takes a recursive call, so the depth is logarithmic. */
void fpi_flatten(const struct text *text, char *to)
{
    while (!text->bytes) {
        if (text->left->length < text->right->length) {
            fpi_flatten(text->left, to);
            to += text->left->length;
            text = text->right;
        } else {
            fpi_flatten(text->right, to + text->left->length);
            text = text->left;
        }
    }
    memcpy(to, text->bytes, text->length);
}

const struct text *fpi_output_name(struct translator *t, const struct name *name)
{
    const char *spelling = name ? name->spelling : "";
    const size_t ascii = strspn(spelling, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_");
    return fpi_text(t, "u#_@", (long)++t->ids, piece(t, spelling, ascii));
}
