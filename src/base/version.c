#include <cleave/common.h>

const char *cleave_version(void)
{
    return CLEAVE_VERSION_STRING;
}
