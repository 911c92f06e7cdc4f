/* A host array of mpfr_t, to and from the form in which a body's kernel reads it. */
#ifndef FPA_GPU_BODY_FLOATS_H
#define FPA_GPU_BODY_FLOATS_H

#include "ir/body.h"

/* The host does one in this many iterations in about the time that a GPU does all. So a layout need not serve numbers
 * that are rarer than that. */
enum { HOST_SHARE = 128 };

struct host_floats {
    mpfr_ptr numbers;
    size_t count;
    int prec;     /* of all elements, or 0 if each has a slot */
    int lowest;   /* precision */
    int usual;    /* the highest precision, a few much higher ones aside */
    int room;     /* the least bits of a slot */
    size_t quads; /* of all significands */
    struct body_slot *slots;
};

/* With `resized`, the elements get slots with room for at least that many bits, even if their precisions are equal. */
struct host_floats fpi_measure_floats(const struct body_argument *argument, bool resized, int room);

/* Fills `slots`, which the caller has set. */
void fpi_make_slots(const struct host_floats *floats);

/* Both are an fpi_convert on a struct host_floats. With slots, `host` is the place of the whole array. */
unsigned fpi_pack_floats(void *context, size_t first, size_t end, const struct place *host);
unsigned fpi_unpack_floats(void *context, size_t first, size_t end, const struct place *host);

/* The highest precision of the classes of abi/body.h, without those at the top that hold `rare` or fewer in all. */
int fpi_usual_precision(const uint64_t *class_count, const uint64_t *class_widest, uint64_t rare);

#endif
