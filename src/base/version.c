/* The release's number, which the build supplies. */
#include <cleave/common.h>

const char *cleave_version(void)
{
    return CLEAVE_VERSION_STRING;
}
