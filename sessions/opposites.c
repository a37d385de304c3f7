#include "sessions/opposites.h"

#include "datasets/labels.h"

enum { NO_SIDE = 0, BOTH_SIDES = G_MAXINT };

/* By label: a number that two labels share unless they are opposed; NO_SIDE if it opposes none. */
static int *sides_of_labels(const Model *model)
{
    int *sides = g_new(int, model->label_count);
    bool positive = false, negative = false;
    for (int label = 0; label < model->label_count; label++) {
        sides[label] = label_polarity(model->labels[label]);
        positive |= sides[label] > 0;
        negative |= sides[label] < 0;
    }
    for (int label = 0; !(positive && negative) && label < model->label_count; label++)
        sides[label] = label + 1;
    return sides;
}

static char *text_of(const Part *part, int index)
{
    return (char *)g_array_index(part->examples, Example, index).text;
}

void opposites_mark(const Part *part, const Model *model)
{
    if (model->settings->task == TASK_MESSAGE)
        return;
    g_autofree int *sides = sides_of_labels(model);
    g_autoptr(GHashTable) taken = g_hash_table_new(NULL, NULL); /* equal texts are one pointer */
    for (int i = 0; i < corpus_size(part->corpus); i++) {
        int side = sides[corpus_sample(part->corpus, i)->label];
        int before = GPOINTER_TO_INT(g_hash_table_lookup(taken, text_of(part, i)));
        if (side != NO_SIDE && side != before)
            g_hash_table_insert(taken, text_of(part, i),
                                GINT_TO_POINTER(before == NO_SIDE ? side : BOTH_SIDES));
    }
    for (int i = 0; i < corpus_size(part->corpus); i++)
        corpus_sample(part->corpus, i)->opposite =
            GPOINTER_TO_INT(g_hash_table_lookup(taken, text_of(part, i))) == BOTH_SIDES;
}
