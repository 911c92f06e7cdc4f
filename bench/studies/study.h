/* A study measures a method that the library does not use beside the one that it does, and checks both. */
#ifndef BENCH_STUDIES_STUDY_H
#define BENCH_STUDIES_STUDY_H

#include <stdbool.h>
#include <stddef.h>

#include "../arguments.h"

struct study_options {
    struct list bits; /* empty for all of the study's widths */
    size_t count;     /* 0 for enough to fill the card */
    bool only_checks;
};

/* Each returns whether all results were right. */
bool study_samples(const struct study_options *options);

#endif
