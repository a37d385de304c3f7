#include "engine/lattice.h"

static bool is_known(Prior prior)
{
    return prior.bin || prior.manual;
}

/* From the last word back, `covered` is the first word of any path that has been kept. */
static void keep_longest(Priors *priors, int count)
{
    for (int t = count - 1, covered = count; t >= 0; t--)
        for (int n = LONGEST_NGRAM; n >= 1; n--) {
            if (is_known(priors[t][n - 1]) && t + 1 - n < covered)
                covered = t + 1 - n;
            else
                priors[t][n - 1] = (Prior){0};
        }
}

void lattice_choose_paths(Priors *priors, int count, const Settings *settings)
{
    for (int t = 0; t < count; t++)
        for (int n = 1; n <= LONGEST_NGRAM; n++) {
            Prior *prior = &priors[t][n - 1];
            if (n > settings->ngrams || settings->paths == PATHS_MANUAL)
                prior->bin = 0;
            if (n > settings->ngrams || settings->paths == PATHS_AUTOMATIC)
                prior->manual = 0;
        }
    if (settings->longest)
        keep_longest(priors, count);
}

int lattice_build(Node *nodes, int first, int first_token, const Corpus *corpus,
                  const Sample *sample)
{
    const Priors *priors = corpus_priors(corpus, sample);
    /* For this word and the last few, by how far back: its own node, and its last merge. */
    int step[1 + LONGEST_NGRAM] = {NO_ROW, NO_ROW, NO_ROW, NO_ROW};
    int state[1 + LONGEST_NGRAM] = {NO_ROW, NO_ROW, NO_ROW, NO_ROW};
    int next = first;
    for (int t = 0; t < sample->length; t++) {
        for (int back = LONGEST_NGRAM; back > 0; back--) {
            step[back] = step[back - 1];
            state[back] = state[back - 1];
        }
        nodes[next] = (Node){{state[1], NO_ROW}, first_token + t, .kind = NODE_CHAIN};
        step[0] = state[0] = next++;
        for (int n = 1; priors && n <= MIN(LONGEST_NGRAM, t + 1); n++) {
            Prior prior = priors[t][n - 1];
            if (!is_known(prior))
                continue;
            if (step[n] != NO_ROW)
                nodes[step[n]].kind = NODE_FORK;
            nodes[next] = (Node){{state[n], NO_ROW}, first_token + t, NODE_PRIOR, n, prior};
            nodes[next + 1] = (Node){{state[0], next}, first_token + t, NODE_MERGE, n, prior};
            state[0] = next + 1;
            next += 2;
        }
    }
    return next;
}
