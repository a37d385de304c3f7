#include "engine/batch.h"

#include <string.h>

int capacity_rows(Capacity capacity, Extent extent)
{
    /* A term fits within its text, but even an empty text may have a category. */
    switch (extent) {
    case EXTENT_EXAMPLES: return capacity.examples;
    case EXTENT_TOKENS: return capacity.tokens;
    case EXTENT_WORDS: return capacity.tokens + capacity.past_words;
    case EXTENT_NODES: return capacity.tokens * NODES_PER_TOKEN;
    default: return capacity.tokens + capacity.examples;
    }
}

Capacity capacity_for(const Corpus *corpus, int examples)
{
    g_autoptr(GArray) lengths = corpus_lengths(corpus);
    Capacity capacity = {.examples = MIN(examples, corpus_size(corpus)),
                         .longest = g_array_index(lengths, int, 0)};
    for (int i = 0; i < capacity.examples; i++)
        capacity.tokens += g_array_index(lengths, int, i);
    return capacity;
}

static Ragged ragged_lay_out(Arena *arena, int examples, int rows, int ids)
{
    Ragged ragged = {.table_rows = ids};
    ragged.first = arena_take(arena, examples + 1, sizeof(int32_t));
    ragged.id = arena_take(arena, rows, sizeof(int32_t));
    if (ids == 0)
        return ragged;
    ragged.example = arena_take(arena, rows, sizeof(int32_t));
    ragged.next = arena_take(arena, rows, sizeof(int32_t));
    ragged.distinct = arena_take(arena, rows, sizeof(int32_t));
    ragged.head = arena_take(arena, ids, sizeof(int32_t));
    for (int id = 0; ragged.head && id < ids; id++)
        ragged.head[id] = NO_ROW;
    return ragged;
}

static void words_lay_out(Arena *arena, Batch *batch, Capacity capacity, int chained, int merged)
{
    Ragged *words = &batch->extent[EXTENT_WORDS];
    int most = capacity_rows(capacity, EXTENT_WORDS);
    *words = ragged_lay_out(arena, most, most, chained);
    for (int word = 0; words->first && word <= most; word++)
        words->first[word] = word;
    batch->repeats.most_past = capacity.past_words;
    batch->repeats.word = arena_take(arena, capacity.tokens, sizeof(int32_t));
    batch->repeats.token = arena_take(arena, most, sizeof(int32_t));
    batch->repeats.next = arena_take(arena, capacity.tokens, sizeof(int32_t));
    batch->repeats.seen = merged ? arena_take(arena, merged, sizeof(int32_t)) : NULL;
}

/* Of the table that the extent's ids are looked up in; 0 if there is none. */
static int table_rows(const Tape *tape, Extent extent)
{
    for (guint i = 0; i < tape->ops->len; i++) {
        const Op *op = &g_array_index(tape->ops, Op, i);
        if (op->kind == OP_LOOKUP && tape_shape(tape, op->out)->extent == extent)
            return tape_shape(tape, op->in[0])->rows;
    }
    return 0;
}

Batch *batch_lay_out(Arena *arena, const Tape *tape, Capacity capacity, bool chained, int merged)
{
    Batch *placed = arena_take(arena, 1, sizeof(Batch));
    Batch batch = {.target = arena_take(arena, capacity.examples, sizeof(Target))};
    for (Extent e = 0; e <= EXTENT_ASPECT; e++)
        batch.extent[e] = ragged_lay_out(arena, capacity.examples, capacity_rows(capacity, e),
                                         chained ? table_rows(tape, e) : 0);
    if (tape_has_extent(tape, EXTENT_NODES)) {
        batch.extent[EXTENT_NODES] = ragged_lay_out(arena, capacity.examples, 0, 0);
        batch.node = arena_take(arena, capacity_rows(capacity, EXTENT_NODES), sizeof(Node));
        for (NodeKind kind = 0; kind < NODE_KINDS; kind++)
            batch.kinds.row[kind] =
                arena_take(arena, capacity.tokens, LONGEST_NGRAM * sizeof(int32_t));
    }
    if (tape_has_op(tape, OP_PRIORS))
        batch.priors = arena_take(arena, capacity.tokens, sizeof *batch.priors);
    if (tape_has_extent(tape, EXTENT_WORDS))
        words_lay_out(arena, &batch, capacity, chained ? table_rows(tape, EXTENT_WORDS) : 0,
                      merged);
    if (placed)
        *placed = batch;
    return placed;
}

static void append(Ragged *ragged, int example, const int32_t *ids, int count)
{
    memcpy(ragged->id + ragged->first[example], ids, count * sizeof *ids);
    ragged->rows = ragged->first[example + 1] = ragged->first[example] + count;
}

static void append_lattice(Batch *batch, int example, const Corpus *corpus, const Sample *sample)
{
    Ragged *nodes = &batch->extent[EXTENT_NODES];
    nodes->rows = nodes->first[example + 1] =
        lattice_build(batch->node, nodes->first[example],
                      batch->extent[EXTENT_TOKENS].first[example], corpus, sample);
}

G_STATIC_ASSERT(PRIOR_MARKS == LONGEST_NGRAM * (PMI_BINS + MANUAL_SCORES));

static uint32_t one_hot(int from_one)
{
    return 1U << from_one >> 1;
}

static void append_priors(Batch *batch, int example, const Corpus *corpus, const Sample *sample)
{
    uint32_t *marks = batch->priors + batch->extent[EXTENT_TOKENS].first[example];
    const Priors *priors = corpus_priors(corpus, sample);
    for (int t = 0; t < sample->length; t++) {
        marks[t] = 0;
        for (int n = 0; priors && n < LONGEST_NGRAM; n++)
            marks[t] |= (one_hot(priors[t][n].bin) | one_hot(priors[t][n].manual) << PMI_BINS)
                        << n * (PMI_BINS + MANUAL_SCORES);
    }
}

static void list_kinds(Batch *batch)
{
    Kinds *kinds = &batch->kinds;
    memset(kinds->count, 0, sizeof kinds->count);
    for (int row = 0; row < batch->extent[EXTENT_NODES].rows; row++)
        kinds->row[batch->node[row].kind][kinds->count[batch->node[row].kind]++] = row;
}

/* The kinds of node that a word feeds, as bits. */
enum { FEEDS_CHAIN = 1 << NODE_CHAIN, FEEDS_FORK = 1 << NODE_FORK, FEEDS_BOTH, FEEDINGS };

/* Leaves minus each id's bits in `seen`, and says where the words with each set of bits begin. */
static void order_by_kind(Batch *batch, int first[FEEDINGS])
{
    Kinds *kinds = &batch->kinds;
    const Ragged *tokens = &batch->extent[EXTENT_TOKENS];
    int count[FEEDINGS] = {0};
    for (NodeKind kind = NODE_CHAIN; kind <= NODE_FORK; kind++)
        for (int i = 0; i < kinds->count[kind]; i++) {
            int32_t *seen =
                &batch->repeats.seen[tokens->id[batch->node[kinds->row[kind][i]].token]];
            count[-*seen]--;
            *seen = -(-*seen | 1 << kind);
            count[-*seen]++;
        }
    kinds->first_forked = first[FEEDS_BOTH] = count[FEEDS_CHAIN];
    kinds->chained = first[FEEDS_FORK] = count[FEEDS_CHAIN] + count[FEEDS_BOTH];
}

void batch_forget_words(Batch *batch)
{
    Ragged *words = &batch->extent[EXTENT_WORDS];
    for (int word = 0; batch->repeats.seen && word < words->rows; word++)
        batch->repeats.seen[words->id[word]] = 0;
    words->rows = 0;
}

static void merge_words(Batch *batch)
{
    const Ragged *tokens = &batch->extent[EXTENT_TOKENS];
    Ragged *words = &batch->extent[EXTENT_WORDS];
    Repeats *repeats = &batch->repeats;
    if (words->rows > repeats->most_past)
        batch_forget_words(batch);
    repeats->past = words->rows;
    int next[FEEDINGS] = {repeats->past};
    batch->kinds.chained = INT32_MAX;
    if (batch->node && repeats->seen && repeats->most_past == 0)
        order_by_kind(batch, next);
    for (int token = 0; token < tokens->rows; token++) {
        int32_t id = tokens->id[token];
        int seen = repeats->seen ? repeats->seen[id] : 0;
        int word = seen - 1;
        if (seen <= 0) {
            word = next[-seen]++;
            words->rows++;
            words->id[word] = id;
            repeats->token[word] = NO_ROW;
        }
        if (repeats->seen)
            repeats->seen[id] = word + 1;
        repeats->word[token] = word;
        repeats->next[token] = repeats->token[word];
        repeats->token[word] = token;
    }
}

static void chain_by_id(Ragged *ragged, int examples)
{
    for (int i = 0; i < ragged->distinct_count; i++)
        ragged->head[ragged->distinct[i]] = NO_ROW;
    int distinct = 0;
    for (int e = 0; e < examples; e++)
        for (int row = ragged->first[e]; row < ragged->first[e + 1]; row++) {
            int32_t id = ragged->id[row];
            if (id >= ragged->table_rows)
                continue;
            ragged->example[row] = e;
            ragged->next[row] = ragged->head[id];
            ragged->distinct[distinct] = id;
            distinct += ragged->head[id] == NO_ROW;
            ragged->head[id] = row;
        }
    ragged->distinct_count = distinct;
}

void batch_fill(Batch *batch, const Corpus *corpus, const int32_t *order, int count)
{
    batch->examples = count;
    /* Samples lie anywhere in memory. In a loop of their own, the waits for them overlap. */
    for (int e = 0; e < count; e++)
        __builtin_prefetch(corpus_words(corpus, corpus_sample(corpus, order[e])));
    for (int e = 0; e < count; e++) {
        Sample *sample = (Sample[]){*corpus_sample(corpus, order[e])};
        if (batch->blind)
            sample->term = sample->term_length = sample->category = 0;
        const int32_t *words = corpus_words(corpus, sample);
        append(&batch->extent[EXTENT_EXAMPLES], e, &(int32_t){0}, 1);
        append(&batch->extent[EXTENT_TOKENS], e, words, sample->length);
        if (sample->term_length > 0 && !sample->category)
            append(&batch->extent[EXTENT_ASPECT], e, words + sample->term, sample->term_length);
        else
            append(&batch->extent[EXTENT_ASPECT], e, &sample->category, 1);
        if (batch->priors)
            append_priors(batch, e, corpus, sample);
        if (batch->node)
            append_lattice(batch, e, corpus, sample);
        batch->target[e] =
            (Target){sample->term, sample->term_length, sample->label, 1, sample->fade};
    }
    if (batch->node)
        list_kinds(batch);
    if (batch->repeats.word)
        merge_words(batch);
    for (Extent e = 0; e < EXTENT_RAGGED; e++)
        if (batch->extent[e].head)
            chain_by_id(&batch->extent[e], e == EXTENT_WORDS ? batch->extent[e].rows : count);
}
