/* Files to one lexicon. Each entry is a vote on its n-gram, and the votes of each kind, automatic
 * or manual, are averaged wherever they come from: the order of lines and files never matters. */
#include "datasets/lexicon/entries.h"
#include "datasets/lexicon/index.h"

#include <math.h>

/* Scores are summed in whole millionths, so that a mean that lies on a bin's edge is exact. */
enum { ONE = 1000000, MOST_PMI = 1000, MOST_WEIGHT = 1 << 30 };

typedef struct {
    uint64_t key;
    double score;
    int32_t weight;
    bool automatic;
} Vote;

typedef struct {
    GArray *votes;
    Tokens *tokens;
    Skipped skipped;
} Poll;

static void add_vote(Poll *poll, const Entry *entry, bool automatic)
{
    tokens_split(poll->tokens, &(Example){.text = entry->term->str});
    guint length = poll->tokens->list->len;
    poll->skipped.empty += !length;
    poll->skipped.too_long += length > LONGEST_NGRAM;
    if (!length || length > LONGEST_NGRAM)
        return;
    Vote vote = {index_key(poll->tokens), entry->score, CLAMP(entry->seen, 1, MOST_WEIGHT),
                 automatic};
    g_array_append_val(poll->votes, vote);
}

/* To -1, -0.5, 0, 0.5 or 1, rounding away from zero: a faint score keeps its sign. */
static double to_halves(double score)
{
    return copysign(ceil(fabs(score) * 2) / 2, score);
}

/* Brings the scores of one manual file, from `first` on, to the five values. */
static bool rescale(GArray *votes, guint first, const Entries *entries, GError **error)
{
    Form form = entries->layout.form;
    if (form == FORM_MPQA || form == FORM_LABELLED)
        return true;
    double lowest = 0, largest = 0;
    for (guint i = first; i < votes->len; i++) {
        lowest = MIN(lowest, g_array_index(votes, Vote, i).score);
        largest = MAX(largest, fabs(g_array_index(votes, Vote, i).score));
    }
    int sign = lowest < 0 ? 1 : entries->polarity;
    if (!sign)
        return FAIL(error, "%s: %s", source_name(entries->source),
                    form == FORM_WORDS ? NO_POLARITY
                                       : "no score is below 0, which stands for neutral, so their "
                                         "polarity is open; " GIVE_POLARITY);
    for (guint i = first; i < votes->len && largest > 0; i++) {
        Vote *vote = &g_array_index(votes, Vote, i);
        vote->score = to_halves(sign * vote->score / largest);
    }
    return true;
}

static bool read_file(Poll *poll, Entries *entries, GError **error)
{
    Form form = entries->layout.form;
    bool automatic = form == FORM_COUNTED || (form == FORM_SCORED && entries->file.pmi);
    guint first = poll->votes->len;
    for (const Entry *entry; entries_next(entries, &entry, error);) {
        if (!entry && poll->votes->len == first)
            return FAIL(error,
                        "%s: no entry is of use: each is empty, has more than %d tokens, or was "
                        "seen %d times or fewer",
                        source_name(entries->source), LONGEST_NGRAM, TOO_RARE);
        if (!entry)
            return automatic || rescale(poll->votes, first, entries, error);
        if (form == FORM_COUNTED && entry->seen <= TOO_RARE)
            poll->skipped.rare++;
        else
            add_vote(poll, entry, automatic);
    }
    return false;
}

static Prior prior_of(const Vote *begin, const Vote *end)
{
    double sums[2] = {0}, weights[2] = {0};
    for (const Vote *vote = begin; vote < end; vote++) {
        sums[vote->automatic] += vote->weight * rint(CLAMP(vote->score, -MOST_PMI, MOST_PMI) * ONE);
        weights[vote->automatic] += (double)vote->weight * ONE;
    }
    Prior prior = {0};
    if (weights[true]) {
        double pmi = sums[true] / weights[true];
        prior.bin = 1 + (pmi > -2) + (pmi > -1) + (pmi >= 1) + (pmi >= 2);
    }
    if (weights[false])
        prior.manual = 3 + 2 * to_halves(sums[false] / weights[false]);
    return prior;
}

static int by_key(const void *left, const void *right)
{
    uint64_t a = ((const Vote *)left)->key, b = ((const Vote *)right)->key;
    return (a > b) - (a < b);
}

static Lexicon *count_votes(const Poll *poll)
{
    g_autoptr(GArray) entries = g_array_new(false, false, sizeof(uint64_t));
    g_array_sort(poll->votes, by_key);
    const Vote *votes = (const Vote *)poll->votes->data;
    for (guint begin = 0, end = 0; begin < poll->votes->len; begin = end) {
        while (end < poll->votes->len && votes[end].key == votes[begin].key)
            end++;
        uint64_t entry = index_entry(votes[begin].key, prior_of(votes + begin, votes + end));
        g_array_append_val(entries, entry);
    }
    return index_build(entries, poll->skipped);
}

Lexicon *lexicon_read(const char *const *paths, const char *encoding, Progress *progress,
                      GError **error)
{
    g_autoptr(GArray) votes = g_array_new(false, false, sizeof(Vote));
    g_autoptr(Tokens) tokens = tokens_new();
    Poll poll = {.votes = votes, .tokens = tokens};
    for (; *paths; paths++) {
        g_autoptr(Entries) entries = entries_open(*paths, encoding, progress, error);
        if (!entries || !read_file(&poll, entries, error))
            return NULL;
    }
    return count_votes(&poll);
}
