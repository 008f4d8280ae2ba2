/* A host whose OpenCL work is over before main, done by the constructor of a library. */
#include "host.h"

int main(void)
{
    host_say("main");
    return 0;
}
