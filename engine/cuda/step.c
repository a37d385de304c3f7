/* Packs a Batch into a Step. The CPU follows chains of rows; a GPU would wait at every link, so
 * here they are written out as lists. */
#include "engine/cuda/plan.h"

G_STATIC_ASSERT(sizeof(Vertex) % STEP_ALIGN == 0);

static size_t aligned(size_t size)
{
    return (size + STEP_ALIGN - 1) / STEP_ALIGN * STEP_ALIGN;
}

static void *append(Step *step, Offset *offset, size_t count, size_t item_size)
{
    *offset = step->size;
    step->size += aligned(count * item_size);
    return (char *)step + *offset;
}

static int pack_texts(Step *step, const Plan *plan)
{
    const Batch *batch = plan->program->batch;
    Text *texts = append(step, &(Offset){0}, batch->examples, sizeof(Text));
    int times = 0;
    for (int e = 0; e < batch->examples; e++) {
        const Target *target = &batch->target[e];
        Text text = {.term = target->term,
                     .term_length = target->term_length,
                     .label = target->label,
                     .weight = target->weight};
        for (Extent extent = 0; extent < EXTENT_WORDS && batch->extent[extent].first; extent++) {
            text.first[extent] = batch->extent[extent].first[e];
            text.end[extent] = batch->extent[extent].first[e + 1];
        }
        for (int reading = 0; plan->readings >> reading; reading++) {
            Walk walk = walk_over(reading, text.first[EXTENT_TOKENS], text.end[EXTENT_TOKENS],
                                  text.term, text.term_length);
            times = MAX(times, plan->readings >> reading & 1 ? walk.length : 0);
        }
        texts[e] = text;
    }
    return times;
}

/* The pretrained store stays on the host, as it may be gigabytes: a step brings the rows it needs.
 */
static void pack_ids(Step *step, const Plan *plan, Extent extent)
{
    const Ragged *ragged = &plan->program->batch->extent[extent];
    int32_t *ids = append(step, &step->id[extent], ragged->rows, sizeof *ids);
    int owned = plan->owned[extent];
    size_t stride = plan->stride[extent];
    step->borrowed[extent] = step->size;
    for (int row = 0, borrowed = 0; row < ragged->rows; row++) {
        int id = ragged->id[row];
        ids[row] = id < owned ? id : owned + borrowed++;
        if (id >= owned)
            memcpy(append(step, &(Offset){0}, stride, sizeof(float)),
                   plan->program->pretrained + (id - owned) * stride, stride * sizeof(float));
    }
}

static void pack_vertices(Step *step, const Batch *batch)
{
    int count = batch->extent[EXTENT_NODES].rows;
    Vertex *vertices = append(step, &step->vertices, count, sizeof(Vertex));
    for (int row = 0; row < count; row++) {
        const Node *node = &batch->node[row];
        vertices[row] = (Vertex){{node->child[0], node->child[1]}, node->token, node->kind, {0}};
        prior_features(node->prior, vertices[row].features);
    }
}

/* ---- Sums ---- */

/* One Sums, as it is written. */
typedef struct {
    const float **terms;
    Sum *sums;
    int term_count, count;
} Listing;

static void list_chain(Listing *listing, const Array *array, int32_t row, const int32_t *next)
{
    for (; row != NO_ROW; row = next[row])
        listing->terms[listing->term_count++] = array->gradient + (size_t)row * array->width;
}

static void end_sum(Listing *listing, int32_t id)
{
    int first = listing->count ? listing->sums[listing->count - 1].end : 0;
    listing->sums[listing->count++] = (Sum){id, first, listing->term_count};
}

static const Launch *use_of(const Summing *summing, int use)
{
    return summing->uses ? summing->uses[use] : summing->spread;
}

static const Ragged *ragged_of(const Launch *use)
{
    return &use->program->batch->extent[use->out->shape->extent];
}

static void list_words(Listing *listing, const Plan *plan, const Launch *spread)
{
    const Batch *batch = plan->program->batch;
    Array tokens = plan_array(plan, spread->out);
    for (int word = 0; word < batch->extent[EXTENT_WORDS].rows; word++) {
        list_chain(listing, &tokens, batch->repeats.token[word], batch->repeats.next);
        end_sum(listing, word);
    }
}

static void list_id(Listing *listing, const Plan *plan, const Summing *table, int use, int32_t id)
{
    for (int earlier = 0; earlier < use; earlier++)
        if (ragged_of(table->uses[earlier])->head[id] != NO_ROW)
            return;
    for (; use < table->use_count; use++) {
        const Ragged *ragged = ragged_of(table->uses[use]);
        list_chain(listing, &plan->arrays[table->uses[use]->op->out], ragged->head[id],
                   ragged->next);
    }
    end_sum(listing, id);
}

static size_t present_words(const Summing *summing)
{
    return (summing->rows + 31) / 32;
}

static Sums pack_sums(Step *step, const Plan *plan, const Summing *summing)
{
    Sums sums = {0};
    size_t terms = 0;
    for (int u = 0; u < summing->use_count; u++)
        terms += ragged_of(use_of(summing, u))->rows;
    Listing listing = {.terms = append(step, &sums.terms, terms, sizeof(float *))};
    listing.sums = (Sum *)((char *)step + step->size); /* appended once it is known how many */
    if (!summing->uses)
        list_words(&listing, plan, summing->spread);
    for (int u = 0; summing->uses && u < summing->use_count; u++) {
        const Ragged *ragged = ragged_of(summing->uses[u]);
        for (int i = 0; i < ragged->distinct_count; i++)
            list_id(&listing, plan, summing, u, ragged->distinct[i]);
    }
    sums.count = listing.count;
    append(step, &sums.sums, sums.count, sizeof(Sum));
    if (summing->uses && step->dense) {
        uint32_t *present = append(step, &sums.present, present_words(summing), sizeof *present);
        memset(present, 0, present_words(summing) * sizeof *present);
        for (int i = 0; i < sums.count; i++)
            present[listing.sums[i].id / 32] |= 1U << listing.sums[i].id % 32;
    }
    return sums;
}

/* ---- The whole ---- */

int step_pack(Step *step, const Plan *plan)
{
    const Batch *batch = plan->program->batch;
    *step = (Step){.size = sizeof(Step),
                   .random = batch->random,
                   .optimizer = batch->optimizer,
                   .dense = batch->dense,
                   .rate = batch->rate,
                   .l2 = batch->l2,
                   .clip = batch->clip,
                   .attack = batch->attack};
    int times = pack_texts(step, plan);
    for (Extent extent = 0; extent < EXTENT_RAGGED; extent++) {
        step->rows[extent] = batch->extent[extent].rows;
        if (plan->owned[extent])
            pack_ids(step, plan, extent);
    }
    size_t tokens = step->rows[EXTENT_TOKENS];
    if (batch->repeats.word)
        memcpy(append(step, &step->word, tokens, sizeof(int32_t)), batch->repeats.word,
               tokens * sizeof(int32_t));
    if (batch->priors)
        memcpy(append(step, &step->priors, tokens, sizeof(uint32_t)), batch->priors,
               tokens * sizeof(uint32_t));
    pack_vertices(step, batch);
    Sums *all = append(step, &step->sums, plan->summings->len, sizeof(Sums));
    for (guint i = 0; i < plan->summings->len; i++)
        all[i] = pack_sums(step, plan, &g_array_index(plan->summings, Summing, i));
    return times;
}

size_t step_capacity(const Plan *plan)
{
    const Program *program = plan->program;
    Capacity capacity = program->capacity;
    size_t size = sizeof(Step) + aligned(capacity.examples * sizeof(Text)) +
                  aligned(capacity.tokens * sizeof(int32_t)) +
                  aligned(capacity.tokens * sizeof(uint32_t));
    for (Extent extent = 0; extent < EXTENT_RAGGED; extent++) {
        size_t rows = plan->owned[extent] ? capacity_rows(capacity, extent) : 0;
        size += aligned(rows * sizeof(int32_t));
        if (program->pretrained)
            size += rows * plan->stride[extent] * sizeof(float);
    }
    if (program->batch->node)
        size += capacity_rows(capacity, EXTENT_NODES) * sizeof(Vertex);
    for (guint i = 0; i < plan->summings->len; i++) {
        const Summing *summing = &g_array_index(plan->summings, Summing, i);
        size_t terms = 0;
        for (int u = 0; u < summing->use_count; u++)
            terms += capacity_rows(capacity, use_of(summing, u)->out->shape->extent);
        size += sizeof(Sums) + aligned(terms * sizeof(float *)) + aligned(terms * sizeof(Sum)) +
                aligned(present_words(summing) * sizeof(uint32_t));
    }
    return size;
}
