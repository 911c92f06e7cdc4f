/* No text crashes the front end: not a damaged one, and not a deep or a long one. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "harness/random.h"
#include "harness/suite.h"
#include "translate/translation.h"

enum { ROOM = 1 << 15, REPEATS = 20000 };

static bool is_accepted(const struct body_text *source, const char *body)
{
    struct translation translation;
    CALL(fpi_translate(source, body, &translation));
    const bool has_text = translation.text;
    EXPECT(has_text ? !translation.refusal && strstr(translation.text, translation.entry)
                    : translation.refusal && *translation.refusal,
           "neither a text nor a cause for\n%s", source->text);
    fpi_free_translation(&translation);
    return has_text;
}

/* Replaces a few bytes by a few others of the text. Most changes keep the brackets, so that the parser sees them. */
static void damage(char *text)
{
    const size_t length = strlen(text), to = random_below(length), from = random_below(length);
    const char *kept = random_below(50) ? "()[]{}\"'#\n" : "";
    char piece[12];
    size_t removed = random_below(sizeof piece), added = random_below(sizeof piece);
    if (removed > strcspn(text + to, kept)) removed = strcspn(text + to, kept);
    if (added > strcspn(text + from, kept)) added = strcspn(text + from, kept);
    memcpy(piece, text + from, added);
    memmove(text + to + added, text + to + removed, length + 1 - to - removed);
    memcpy(text + to, piece, added);
}

START_TEST(damaged_texts)
{
    static const char *const files[] = {TEST_DATA "/../translate/c.txt", TEST_DATA "/../translate/cpp.txt"};
    static const char *const bodies[][2] = {{"aggregates", "functions"}, {"references", "overloads"}};
    static char whole[ROOM], text[2 * ROOM];
    FILE *file = fopen(files[_i], "rb");
    REQUIRE(file && fread(whole, 1, ROOM - 1, file) > 0, "cannot read %s", files[_i]);
    fclose(file);
    random_restart((uint64_t)_i);
    const unsigned rounds = 300 * settings.effort;
    unsigned accepted = 0;
    for (unsigned round = 0; round < rounds; round++) {
        memcpy(text, whole, ROOM);
        for (size_t k = 1 + random_below(20); k > 0; k--) damage(text);
        accepted +=
            is_accepted(&(struct body_text){text, "body.c", _i == 1, random_coin(), NULL}, bodies[_i][round % 2]);
    }
    EXPECT(accepted > 0 && accepted < rounds, "%u of %u are accepted", accepted, rounds);
}
END_TEST

/* The text is its five parts, of which the second and the fourth are repeated. */
static const struct {
    const char *parts[5];
    bool is_accepted;
} shapes[] = {
    {{"void body(int i) { i = ", "(", "1", ")", "; }"}, false},
    {{"void body(int i) { i = ", "- ", "1", "", "; }"}, false},
    {{"void body(int i) { ", "i = ", "1", "", "; }"}, false},
    {{"void body(int i) { ", "i ? 1 : ", "1", "", "; }"}, false},
    {{"void body(int i) { ", "{", "", "}", "}"}, false},
    {{"void body(int i) { ", "if (i) ", ";", "", "}"}, false},
    {{"void body(int i) { int ", "*", "p", "", "; }"}, false},
    {{"void body(int i) { int ", "(", "p", ")", "; }"}, false},
    {{"void body(int i) { int p", "[1]", "", "", "; }"}, false},
    {{"void body(int i) { int p = ", "{", "1", "}", "; }"}, false},
    {{"void body(int i) { ", "struct {", "int k;", "} k;", "}"}, false},
    {{"#define F(a) a a\nvoid body(int i) { ", "F(", ";", ")", "}"}, false},
    {{"void body(int i) { i = ", "i + ", "1", "", "; }"}, true},
    {{"void body(int i) { ", "if (i) i++; else ", ";", "", "}"}, true},
    {{"struct s { struct s *p; }; void body(int i) { struct s *p; p", "->p", "", "", "; }"}, true},
    {{"const double table[] = {", "0.5, ", "", "", "}; void body(int i) { i = table[i]; }"}, true},
    {{"", "#if 1\n", "void body(int i) {}\n", "#endif\n", ""}, true},
};

START_TEST(deep_and_long_texts)
{
    char *text = allocate(REPEATS, 32), *end = text;
    for (int part = 0; part < 5; part++)
        for (int k = 0; k < (part % 2 ? REPEATS : 1); k++) end = stpcpy(end, shapes[_i].parts[part]);
    EXPECT(is_accepted(&(struct body_text){.text = text, .file = "body.c"}, "body") == shapes[_i].is_accepted,
           "%.60s has the wrong outcome", text);
    free(text);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, damaged_texts, 0, 2);
    tcase_add_loop_test(tests, deep_and_long_texts, 0, LENGTH(shapes));
}
