/* Usage: random_calls LOADER SEED ACTIONS [forgiving] */
#include "sequence.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdlib.h>

enum { MOST_CHOICES = 256 };

struct sequence sequence;

/* Each action that the loader supports, as often as its weight says. */
static size_t list_choices(const struct action **choices)
{
    const struct action *const tables[] = {object_actions, command_actions, query_actions};
    size_t size = 0;
    for (size_t i = 0; i < COUNT_OF(tables); i++) {
        for (const struct action *action = tables[i]; action->needs; action++) {
            unsigned copies = dlsym(sequence.job.loader, action->needs) ? action->weight : 0;
            EXPECT(size + copies <= MOST_CHOICES);
            while (copies--)
                choices[size++] = action;
        }
    }
    return size;
}

int main(int argc, char **argv)
{
    EXPECT(argc == 4 || argc == 5);
    seed_rng(strtoul(argv[2], NULL, 10));
    long actions = strtol(argv[3], NULL, 10);
    sequence.forgiving = argc == 5;
    for (size_t i = 0; i < sizeof sequence.pattern; i++)
        sequence.pattern[i] = (unsigned char)draw(256);

    void *loader = host_open(argv[1], RTLD_LOCAL);
    /* The first report then shows whether starting up has left errno alone. */
    errno = ENOTTY;
    sequence.job = job_open(loader);
    keep(CONTEXT, "context", sequence.job.context);
    keep(QUEUE, "queue", sequence.job.queue);
    keep(BUFFER, "buffer", sequence.job.buffer);
    keep(PROGRAM, "program", sequence.job.program);
    keep(KERNEL, "kernel", sequence.job.kernel);

    const struct action *choices[MOST_CHOICES];
    size_t choice_count = list_choices(choices);
    while (actions-- > 0)
        choices[draw(choice_count)]->run();
    finish_work();
    host_settle();
    host_say("done");
    return 0;
}
