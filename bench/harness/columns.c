#include "harness/columns.h"

#include "gpu/jit/plan.h"
#include "gpu/runtime/hooks.h"

int column_count(const struct options *options)
{
    return options->methods.length * options->lanes.length;
}

struct column column_at(const struct options *options, int index)
{
    return (struct column){options->lanes.item[index % options->lanes.length],
                           options->methods.item[index / options->lanes.length]};
}

void force(const struct options *options, struct column column)
{
    if (options->lanes.length > 1 || options->lanes.item[0] != 0) fpi_gpu_force_lanes(column.lanes);
    if (options->methods.length > 1 || options->methods.item[0] >= 0) fpi_gpu_force_method(column.method);
}

const char *method_name(struct column column)
{
    return column.method >= 0 ? fpi_method_names[column.method] : NULL;
}

void print_column_name(struct column column)
{
    char name[32] = "fpa";
    if (column.method >= 0 && column.lanes)
        snprintf(name, sizeof name, "%.6s/%d", fpi_method_names[column.method], column.lanes);
    else if (column.method >= 0)
        snprintf(name, sizeof name, "%s", fpi_method_names[column.method]);
    else if (column.lanes)
        snprintf(name, sizeof name, "lanes=%d", column.lanes);
    printf(" %9s", name);
}

void print_ratio(double numerator, double denominator)
{
    if (numerator <= 0 || denominator <= 0) {
        printf(" %9s", "-");
        return;
    }
    const double value = numerator / denominator;
    printf(" %9.*f", (value < 1000) + (value < 100) + (value < 10) + (value < 0.1) + (value < 0.01) + (value < 0.001),
           value);
}
