#include "instrument/call_chain.h"

#include "common/hash_map.h"
#include "common/heap.h"

/* Functions are known by a hash of their names, so overloads count as one. */
struct edge {
    struct protocol_call call;
    uint64_t caller, callee;
    bool is_open; /* the access can have come this way */
    bool from_kernel, to_site;
};

struct graph {
    struct edge *edges;
    size_t count;
};

static struct graph read_graph(const struct twin *twin, const char *kernel, int64_t argument)
{
    size_t total = 0;
    for (unsigned i = 0; i < twin->source_count; i++)
        for (size_t at = 0; protocol_next(&twin->sources[i].reply, &at, PROTOCOL_TYPE_call, NULL);)
            total++;
    struct graph graph = {heap_alloc((total + 1) * sizeof *graph.edges)};
    /* A pointer that is kept in memory can reach a function without being passed to it. */
    bool is_passed = argument >= 0 && argument < 64 && !twin->needs.needs_lookup;
    struct protocol_call call;
    for (unsigned i = 0; graph.edges && i < twin->source_count; i++)
        for (size_t at = 0; PROTOCOL_NEXT(&twin->sources[i].reply, &at, &call);)
            graph.edges[graph.count++] = (struct edge){
                call, hash_mix_string(0, call.caller), hash_mix_string(0, call.callee),
                !is_passed || strcmp(call.caller, kernel) != 0 || (uint64_t)call.passes >> argument & 1};
    return graph;
}

static void mark_from(struct graph graph, uint64_t function)
{
    for (struct edge *edge = graph.edges; edge < graph.edges + graph.count; edge++) {
        if (edge->caller == function && edge->is_open && !edge->from_kernel) {
            edge->from_kernel = true;
            mark_from(graph, edge->callee);
        }
    }
}

static void mark_to(struct graph graph, uint64_t function)
{
    for (struct edge *edge = graph.edges; edge < graph.edges + graph.count; edge++) {
        if (edge->callee == function && edge->from_kernel && !edge->to_site) {
            edge->to_site = true;
            mark_to(graph, edge->caller);
        }
    }
}

static void add_choice(struct chain_link *link, const struct protocol_call *call)
{
    for (unsigned i = 0; i < link->count && i < MOST_CHAIN_CHOICES; i++)
        if (link->choices[i].line == call->line && strcmp(link->choices[i].file, call->file) == 0)
            return;
    if (link->count < MOST_CHAIN_CHOICES)
        link->choices[link->count] = *call;
    link->count++;
}

/* The one function that calls this one on the way, or 0. */
static uint64_t only_caller(struct graph graph, uint64_t function)
{
    uint64_t caller = 0;
    for (const struct edge *edge = graph.edges; edge < graph.edges + graph.count; edge++) {
        if (!edge->to_site || edge->callee != function)
            continue;
        if (caller && caller != edge->caller)
            return 0;
        caller = edge->caller;
    }
    return caller;
}

void call_chain_find(struct call_chain *chain, const struct twin *twin, const char *kernel,
                     const char *function, int64_t argument)
{
    *chain = (struct call_chain){0};
    uint64_t top = hash_mix_string(0, kernel), callee = hash_mix_string(0, function);
    if (callee == top)
        return;
    struct graph graph = read_graph(twin, kernel, argument);
    mark_from(graph, top);
    mark_to(graph, callee);
    while (callee != top) {
        struct chain_link *link = &chain->at[chain->count];
        uint64_t caller = chain->count + 1 < MOST_CHAIN_LINKS ? only_caller(graph, callee) : 0;
        link->skips_others = !caller;
        caller = caller ? caller : top;
        for (const struct edge *edge = graph.edges; edge < graph.edges + graph.count; edge++)
            if (edge->to_site && edge->caller == caller && (link->skips_others || edge->callee == callee))
                add_choice(link, &edge->call);
        chain->count += link->count > 0;
        callee = caller;
    }
    heap_free(graph.edges);
}
