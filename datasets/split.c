#include "datasets/split.h"

#include <math.h>

/* The numbers below `count`, shuffled. */
static guint *shuffled(guint count, uint32_t seed)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    guint *order = g_new0(guint, count);
    for (guint i = 0; i < count; i++) {
        guint other = g_rand_int_range(random, 0, i + 1);
        order[i] = order[other];
        order[other] = i;
    }
    return order;
}

static const Example *example_at(const Dataset *dataset, guint index)
{
    return &g_array_index(dataset->examples, Example, index);
}

static guint count_of(GHashTable *counts, const char *label)
{
    return GPOINTER_TO_UINT(g_hash_table_lookup(counts, label));
}

static void count_one(GHashTable *counts, const char *label)
{
    g_hash_table_insert(counts, (char *)label, GUINT_TO_POINTER(count_of(counts, label) + 1));
}

void split_by_text(const Dataset *dataset, double share, uint32_t seed, GArray *kept, GArray *held)
{
    /* A text counts under the label of its first example. Equal strings are equal pointers. */
    g_autoptr(GPtrArray) firsts = g_ptr_array_new();
    g_autoptr(GHashTable) staying = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) totals = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) taken = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < dataset->examples->len; i++) {
        const Example *example = example_at(dataset, i);
        if (g_hash_table_add(staying, (char *)example->text)) {
            g_ptr_array_add(firsts, (Example *)example);
            count_one(totals, example->label);
        }
    }

    g_autofree guint *order = shuffled(firsts->len, seed);
    for (guint i = 0; i < firsts->len; i++) {
        const Example *first = firsts->pdata[order[i]];
        guint total = count_of(totals, first->label);
        guint quota = MIN(lround(total * share), total - 1); /* every label is still trained on */
        if (count_of(taken, first->label) < quota) {
            count_one(taken, first->label);
            g_hash_table_remove(staying, first->text);
        }
    }

    for (guint i = 0; i < dataset->examples->len; i++) {
        const Example *example = example_at(dataset, i);
        g_array_append_vals(g_hash_table_contains(staying, example->text) ? kept : held, example,
                            1);
    }
}

void split_at_random(const Dataset *dataset, int count, uint32_t seed, GArray *kept, GArray *held)
{
    g_autofree guint *rank = shuffled(dataset->examples->len, seed);
    for (guint i = 0; i < dataset->examples->len; i++)
        g_array_append_vals((int)rank[i] < count ? held : kept, example_at(dataset, i), 1);
}

static int compare_by_label(const void *a, const void *b)
{
    return g_strcmp0((*(const Example *const *)a)->label, (*(const Example *const *)b)->label);
}

guint *split_into_folds(const Dataset *dataset, guint count, uint32_t seed)
{
    guint size = dataset->examples->len;
    g_autofree guint *order = shuffled(size, seed);
    g_autoptr(GPtrArray) texts = g_ptr_array_new();
    g_autoptr(GHashTable) fold_of = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < size; i++)
        if (g_hash_table_add(fold_of, (char *)example_at(dataset, order[i])->text))
            g_ptr_array_add(texts, (Example *)example_at(dataset, order[i]));
    g_ptr_array_sort(texts, compare_by_label); /* it is stable, so each label stays shuffled */
    for (guint i = 0; i < texts->len; i++)
        g_hash_table_insert(fold_of, (char *)((Example *)texts->pdata[i])->text,
                            GUINT_TO_POINTER(i % count));
    guint *folds = g_new(guint, size);
    for (guint i = 0; i < size; i++)
        folds[i] = count_of(fold_of, example_at(dataset, i)->text);
    return folds;
}
