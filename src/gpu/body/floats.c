#include "gpu/body/floats.h"

#include <string.h>

#include "core/parallel.h"
#include "host/value.h"

/* Each element's limbs are a separate allocation, so they are asked for this many elements ahead. */
enum { PREFETCH_DISTANCE = 8 };

int fpi_usual_precision(const uint64_t *class_count, const uint64_t *class_widest, uint64_t rare)
{
    uint64_t above = 0;
    int size = PREC_CLASSES - 1;
    while (size > 0 && (above += class_count[size]) <= rare) size--;
    return (int)class_widest[size];
}

static unsigned any_differs(void *numbers, size_t first, size_t end)
{
    mpfr_srcptr x = numbers;
    bool differs = false;
    for (size_t i = first; i < end; i++) differs |= x[i]._mpfr_prec != x->_mpfr_prec;
    return differs;
}

/* An element may be past the limit, or be zeros that the body is to initialise. */
static bool has_usable_precision(mpfr_srcptr x)
{
    return x->_mpfr_prec >= 1 && x->_mpfr_prec <= BODY_PREC_MAX;
}

/* Any other is absent, and takes as little as any. */
static uint32_t quads_of(mpfr_srcptr x, int room)
{
    if (!has_usable_precision(x)) return 1;
    return (uint32_t)((x->_mpfr_prec > room ? x->_mpfr_prec : room) + 127) / 128;
}

struct host_floats fpi_measure_floats(const struct body_argument *argument, bool resized, int room)
{
    struct host_floats f = {argument->address, argument->bytes / sizeof(mpfr_t), .room = resized ? room : 0};
    const mpfr_prec_t prec = f.count > 0 ? f.numbers->_mpfr_prec : NARROW_BITS + 1;
    if (prec >= 1 && prec <= BODY_PREC_MAX && !fpi_parallel(f.count, 1, any_differs, f.numbers)) {
        f.lowest = (int)prec;
        f.usual = f.count > 0 ? (int)prec : 0;
        f.prec = resized ? 0 : (int)prec;
        f.quads = f.count > 0 ? f.count * quads_of(f.numbers, f.room) : 0;
        return f;
    }
    uint64_t class_count[PREC_CLASSES] = {0}, class_widest[PREC_CLASSES] = {0};
    f.lowest = BODY_PREC_MAX;
    for (mpfr_srcptr x = f.numbers; x < f.numbers + f.count; x++) {
        f.quads += quads_of(x, f.room);
        if (!has_usable_precision(x)) continue;
        const int size = 32 - __builtin_clz((unsigned)(x->_mpfr_prec - 1) | 1);
        class_count[size]++;
        if ((uint64_t)x->_mpfr_prec > class_widest[size]) class_widest[size] = (uint64_t)x->_mpfr_prec;
        if (x->_mpfr_prec < f.lowest) f.lowest = (int)x->_mpfr_prec;
    }
    f.usual = fpi_usual_precision(class_count, class_widest, f.count / HOST_SHARE);
    return f;
}

void fpi_make_slots(const struct host_floats *floats)
{
    uint64_t first = 0;
    for (size_t i = 0; i < floats->count; i++) {
        mpfr_srcptr x = &floats->numbers[i];
        floats->slots[i] = (struct body_slot){first, quads_of(x, floats->room),
                                              x->_mpfr_prec > INT32_MAX ? INT32_MAX : (int32_t)x->_mpfr_prec};
        first += floats->slots[i].quads;
    }
}

struct packed {
    mp_limb_t *limbs, *end;
    uint32_t *header;
    mpfr_prec_t prec;
};

static struct packed packed_at(const struct host_floats *floats, const struct place *host, size_t first, size_t i)
{
    const struct body_slot slot =
        floats->slots ? floats->slots[i]
                      : (struct body_slot){(i - first) * host->quads, (uint32_t)host->quads, floats->prec};
    mp_limb_t *limbs = (mp_limb_t *)host->values + 2 * slot.first;
    return (struct packed){limbs, limbs + 2 * (size_t)slot.quads, host->headers + (floats->slots ? i : i - first),
                           slot.prec};
}

unsigned fpi_pack_floats(void *context, size_t first, size_t end, const struct place *host)
{
    const struct host_floats *floats = context;
    for (size_t i = first; i < end; i++) {
        if (i + PREFETCH_DISTANCE < end) __builtin_prefetch(floats->numbers[i + PREFETCH_DISTANCE]._mpfr_d);
        mpfr_srcptr x = &floats->numbers[i];
        const struct packed to = packed_at(floats, host, first, i);
        const bool regular = mpfr_regular_p(x);
        const bool absent =
            !has_usable_precision(x) || (regular && (x->_mpfr_exp < EXPONENT_MIN || x->_mpfr_exp > EXPONENT_MAX));
        mp_limb_t *used = regular && !absent ? to.end - fpi_limbs(to.prec) : to.end;
        for (mp_limb_t *limb = to.limbs; limb < used; limb++) *limb = 0;
        if (used < to.end)
            memcpy(used, x->_mpfr_d, (size_t)(to.end - used) * sizeof *used);
        else
            to.end[-1] = (mp_limb_t)(absent ? STORED_ABSENT : STORED_KIND(fpi_kind_of(x))) << 32;
        *to.header = fpi_header(used < to.end ? x->_mpfr_exp : EXPONENT_SPECIAL, MPFR_SIGN(x) < 0);
    }
    return 0;
}

unsigned fpi_unpack_floats(void *context, size_t first, size_t end, const struct place *host)
{
    const struct host_floats *floats = context;
    for (size_t i = first; i < end; i++) {
        if (i + PREFETCH_DISTANCE < end) __builtin_prefetch(floats->numbers[i + PREFETCH_DISTANCE]._mpfr_d, 1);
        mpfr_ptr x = &floats->numbers[i];
        const struct packed from = packed_at(floats, host, first, i);
        const mpfr_exp_t exponent = (int32_t)*from.header >> 1;
        const uint32_t top = (uint32_t)(from.end[-1] >> 32);
        if (exponent == EXPONENT_SPECIAL && top == STORED_ABSENT) continue;
        if (from.prec != x->_mpfr_prec) mpfr_set_prec(x, from.prec);
        if (exponent == EXPONENT_SPECIAL) {
            struct value special;
            fpi_value_wrap(&special, x);
            fpi_value_set_special(&special, STORED_KIND(top), 0);
            x->_mpfr_exp = special.number->_mpfr_exp;
        } else {
            memcpy(x->_mpfr_d, from.end - fpi_limbs(from.prec), fpi_limbs(from.prec) * sizeof *from.end);
            x->_mpfr_exp = exponent;
        }
        x->_mpfr_sign = *from.header & 1 ? -1 : 1;
    }
    return 0;
}
