/* Calls stack_site, which is linked into the program or into a shared library. */
#include "probe.h"
#include "stack_site.h"

int main(int argc, char **argv)
{
    probe_start(argc, argv, "");
    int failures = stack_site(probe.context); /* @main */
    probe_print("failures", failures);
    return probe_end();
}
