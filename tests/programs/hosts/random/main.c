/* Usage: random_calls LOADER SEED MOVES [forgiving] */
#include "game.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdlib.h>

enum { LARGEST_DECK = 256 };

struct game game;

/* Each move that the loader can play, as often as its weight says. */
static size_t fill_deck(const struct move **deck)
{
    const struct move *const tables[] = {object_moves, command_moves, query_moves};
    size_t size = 0;
    for (size_t i = 0; i < COUNT_OF(tables); i++) {
        for (const struct move *move = tables[i]; move->needs; move++) {
            unsigned copies = dlsym(game.job.loader, move->needs) ? move->weight : 0;
            EXPECT(size + copies <= LARGEST_DECK);
            while (copies--)
                deck[size++] = move;
        }
    }
    return size;
}

int main(int argc, char **argv)
{
    EXPECT(argc == 4 || argc == 5);
    seed_dice(strtoul(argv[2], NULL, 10));
    long moves = strtol(argv[3], NULL, 10);
    game.forgiving = argc == 5;
    for (size_t i = 0; i < sizeof game.pattern; i++)
        game.pattern[i] = (unsigned char)draw(256);

    void *loader = host_open(argv[1], RTLD_LOCAL);
    /* The first report then shows whether starting up has left errno alone. */
    errno = ENOTTY;
    game.job = job_open(loader);
    keep(CONTEXT, "context", game.job.context);
    keep(QUEUE, "queue", game.job.queue);
    keep(BUFFER, "buffer", game.job.buffer);
    keep(PROGRAM, "program", game.job.program);
    keep(KERNEL, "kernel", game.job.kernel);

    const struct move *deck[LARGEST_DECK];
    size_t deck_size = fill_deck(deck);
    while (moves-- > 0)
        deck[draw(deck_size)]->play();
    finish_work();
    host_settle();
    host_say("game over");
    return 0;
}
