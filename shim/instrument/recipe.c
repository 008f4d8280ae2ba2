#include "instrument/recipe.h"

void recipe_add(struct strbuf *recipe, enum recipe_kind kind, const char *name, const char *text)
{
    strbuf_append(recipe, &(char){(char)kind}, 1);
    strbuf_append(recipe, name, strlen(name) + 1);
    strbuf_append(recipe, text, strlen(text) + 1);
}

bool recipe_next(const struct strbuf *recipe, size_t *at, struct recipe_item *item)
{
    if (*at >= recipe->length)
        return false;
    const char *start = recipe->bytes + *at, *end = recipe->bytes + recipe->length;
    const char *name_end = memchr(start + 1, '\0', end - start - 1);
    const char *text_end = name_end ? memchr(name_end + 1, '\0', end - name_end - 1) : NULL;
    if (!text_end)
        return false;
    *item = (struct recipe_item){(enum recipe_kind)start[0], start + 1, name_end + 1};
    *at = text_end + 1 - recipe->bytes;
    return true;
}

bool recipe_next_of_source(const struct strbuf *recipe, size_t *at, struct recipe_item *item)
{
    return recipe_next(recipe, at, item) && item->kind != RECIPE_SOURCE && item->kind != RECIPE_LINK;
}

unsigned recipe_count(const struct strbuf *recipe, enum recipe_kind kind, struct recipe_item *last)
{
    unsigned count = 0;
    struct recipe_item item;
    for (size_t at = 0; recipe_next(recipe, &at, &item);) {
        count += item.kind == kind;
        if (last && item.kind == kind)
            *last = item;
    }
    return count;
}
