#include "kernels.h"

#include "api/start.h"

void require_kernels(void)
{
    fpi_require_kernels();
}
