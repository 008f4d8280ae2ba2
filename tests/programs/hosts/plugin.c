/* A library that is linked to a loader, for hosts that are not. With AT_LOAD it runs the job from its
 * constructor, which comes before the constructor of a preloaded library. */
#include "job.h"

void plugin_run(void);
void plugin_misspell(void);
void Java_JvmHost_runJob(void *environment, void *class_object);

#ifdef AT_LOAD
__attribute__((constructor))
#endif
void plugin_run(void)
{
    job_run(NULL);
}

void plugin_misspell(void)
{
    struct job job = job_open(NULL);
    job_misspell(&job); /* @plugin */
    job_close(&job);
}

/* JNI's two arguments go unused, which spares the build jni.h. */
void Java_JvmHost_runJob(void *environment, void *class_object)
{
    (void)environment;
    (void)class_object;
    plugin_run();
}
