#include "datasets/lexicon/learn.h"

#include "datasets/dataset.h"
#include "datasets/entity.h"
#include "datasets/labels.h"
#include "datasets/lexicon/entries.h"
#include "datasets/lexicon/pmi.h"

enum { ROWS_PER_REPORT = 1024, MOST_REASONS = 20 };

/* Bits, since the seeds in one text may disagree. */
typedef enum { SIDE_NONE, SIDE_NEGATIVE, SIDE_POSITIVE, SIDE_BOTH } Side;

static const char *const side_names[] = {
    [SIDE_NEGATIVE] = "negative", [SIDE_POSITIVE] = "positive"};

typedef struct {
    const Lesson *lesson;
    Pmi *pmi;
    GString *text;
    Tokens *tokens;
    GHashTable *seeds, *labels; /* a folded hashtag, or a label, to its Side */
    GHashTable *unmet;          /* the labels that were asked for, until a text has them */
    json_int_t texts[SIDE_BOTH];
    json_t *skipped;
} Learner;

static void learner_clear(Learner *learner)
{
    pmi_free(learner->pmi);
    g_string_free(learner->text, true);
    tokens_free(learner->tokens);
    g_hash_table_unref(learner->seeds);
    g_hash_table_unref(learner->labels);
    g_hash_table_unref(learner->unmet);
    json_decref(learner->skipped);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Learner, learner_clear)

static Side side_in(GHashTable *sides, const char *name)
{
    return GPOINTER_TO_INT(g_hash_table_lookup(sides, name));
}

static Side side_of_sign(double sign)
{
    return sign > 0 ? SIDE_POSITIVE : sign < 0 ? SIDE_NEGATIVE : SIDE_NONE;
}

static Side add_side(GHashTable *sides, const char *name, Side side)
{
    side |= side_in(sides, name);
    g_hash_table_insert(sides, g_strdup(name), GINT_TO_POINTER(side));
    return side;
}

static bool add_seed(Learner *learner, const char *seed, Side side, GError **error)
{
    g_autofree char *hashtag = g_strconcat(*seed == '#' ? "" : "#", seed, NULL);
    tokens_split(learner->tokens, &(Example){.text = hashtag});
    const char *word = tokens_word(learner->tokens, 0);
    if (learner->tokens->list->len != 1 || !word[1]) {
        g_autofree char *shown = unicode_excerpt(hashtag);
        return FAIL(error, "the seed \"%s\" is not a hashtag", shown);
    }
    pmi_exclude(learner->pmi, word);
    add_side(learner->seeds, word, side);
    return true;
}

static bool read_seeds(Learner *learner, const char *path, GError **error)
{
    const ReadOptions *reading = &learner->lesson->reading;
    g_autoptr(Entries) entries = entries_open(path, reading->encoding, reading->progress, error);
    if (!entries)
        return false;
    int sign = entries->layout.form == FORM_WORDS ? entries->polarity : 1;
    if (!sign)
        return FAIL(error, "%s: " NO_POLARITY, source_name(entries->source));
    for (const Entry *entry; entries_next(entries, &entry, error);) {
        if (!entry)
            return true;
        Side side = side_of_sign(sign * entry->score);
        if (side && !add_seed(learner, entry->term->str, side, error)) {
            g_prefix_error(error, "%s:%" G_GINT64_FORMAT ": ", source_name(entries->source),
                           input_line_number(entries->input));
            return false;
        }
    }
    return false;
}

/* Takes in the labels and hashtags that are `given` for one side, or else its `usual` labels. */
static bool name_side(Learner *learner, Side side, const char *given, const char *usual,
                      GError **error)
{
    g_auto(GStrv) names = tagged_split(given ?: usual);
    g_autoptr(GString) label = g_string_new(NULL);
    for (char **name = names; *name; name++) {
        if (**name == '#') {
            if (!add_seed(learner, *name, side, error))
                return false;
            continue;
        }
        label_normalise(label, *name);
        if (add_side(learner->labels, label->str, side) == SIDE_BOTH)
            return FAIL_USAGE(error, "the label \"%s\" is given as both positive and negative",
                              label->str);
        if (given)
            g_hash_table_add(learner->unmet, g_strdup(label->str));
    }
    return true;
}

/* A seed that is listed on both sides, as one of NRC's is, decides nothing. */
static Side side_by_seeds(Learner *learner)
{
    Side side = SIDE_NONE;
    for (guint i = 0; i < learner->tokens->list->len; i++) {
        const char *word = tokens_word(learner->tokens, i);
        Side own = *word == '#' ? side_in(learner->seeds, word) : SIDE_NONE;
        side |= own == SIDE_BOTH ? SIDE_NONE : own;
    }
    if (side == SIDE_NEGATIVE || side == SIDE_POSITIVE)
        return side;
    count_skipped(learner->skipped, side ? "seeds of both polarities" : "no seed");
    return SIDE_NONE;
}

static Side side_by_label(Learner *learner, const char *label)
{
    Side side = label ? side_in(learner->labels, label) : SIDE_NONE;
    if (side) {
        g_hash_table_remove(learner->unmet, label);
        return side;
    }
    g_autofree char *shown = unicode_excerpt(label ?: "");
    g_autofree char *reason = label ? g_strconcat("label ", shown, NULL) : g_strdup("no label");
    bool has_room = json_object_size(learner->skipped) < MOST_REASONS;
    count_skipped(learner->skipped,
                  has_room || json_object_get(learner->skipped, reason) ? reason : "other labels");
    return SIDE_NONE;
}

static Side side_of(Learner *learner, const Record *record, Side tagged)
{
    if (record->problem) {
        count_skipped(learner->skipped, record->problem);
        return SIDE_NONE;
    }
    /* Tweets are collected with their entities still in, and "&lt;3" should count as "<3". */
    entity_decode_all(g_string_truncate(learner->text, 0), record->example.text);
    tokens_split(learner->tokens, &(Example){.text = learner->text->str});
    if (tagged)
        return tagged;
    return g_hash_table_size(learner->seeds) ? side_by_seeds(learner)
                                             : side_by_label(learner, record->example.label);
}

static bool read_texts(Learner *learner, Reader *reader, Side tagged, GError **error)
{
    int64_t last_row[SIDE_BOTH] = {0}; /* a text with several aspects counts once on each side */
    for (const Record *record; reader_next(reader, &record, error);) {
        if (!record)
            return true;
        Side side = side_of(learner, record, tagged);
        if (side && last_row[side] != record->row) {
            last_row[side] = record->row;
            learner->texts[side]++;
            pmi_add(learner->pmi, learner->tokens, side == SIDE_POSITIVE);
        }
        if (record->row % ROWS_PER_REPORT == 1 &&
            !progress_report(learner->lesson->reading.progress, "reading texts",
                             reader_fraction(reader), error))
            return false;
    }
    return false;
}

static bool read_corpus(Learner *learner, const char *path, GError **error)
{
    ReadOptions options = learner->lesson->reading;
    g_auto(Tagged) file = tagged_parse(path, options.encoding);
    options.encoding = file.encoding;
    options.unlabelled = file.polarity || g_hash_table_size(learner->seeds);
    if (options.unlabelled)
        options.task = TASK_MESSAGE;
    g_autoptr(GError) fault = NULL;
    g_autoptr(Reader) reader = reader_open(file.path, &options, &fault);
    if (reader)
        return read_texts(learner, reader, side_of_sign(file.polarity), error);
    bool may_be_plain = !options.unlabelled && g_file_test(file.path, G_FILE_TEST_IS_REGULAR);
    g_set_error(error, fault->domain, fault->code, "%s%s", fault->message,
                may_be_plain ? " (for texts without labels, give seeds=, or FILE@positive or "
                               "FILE@negative)"
                             : "");
    return false;
}

static bool check_sides(const Learner *learner, GError **error)
{
    g_autofree char *skipped = json_dumps(learner->skipped, JSON_EMBED);
    const char *heading = *skipped ? "; skipped were " : "";
    g_autoptr(GList) unmet =
        g_list_sort(g_hash_table_get_keys(learner->unmet), (GCompareFunc)strcmp);
    if (unmet)
        return FAIL(error, "no text was taken by the label \"%s\"%s%s", (char *)unmet->data,
                    heading, skipped);
    for (Side side = SIDE_POSITIVE; side > SIDE_NONE; side--)
        if (!learner->texts[side])
            return FAIL(error, "no text is %s; name its labels or hashtags with %s=%s%s",
                        side_names[side], side_names[side], heading, skipped);
    return true;
}

static bool read_all(Learner *learner, GError **error)
{
    const Lesson *lesson = learner->lesson;
    if (!name_side(learner, SIDE_POSITIVE, lesson->positive, "positive,pos", error) ||
        !name_side(learner, SIDE_NEGATIVE, lesson->negative, "negative,neg", error))
        return false;
    for (char **path = lesson->seeds; *path; path++)
        if (!read_seeds(learner, *path, error))
            return false;
    for (char **path = lesson->corpora; *path; path++)
        if (!read_corpus(learner, *path, error))
            return false;
    return check_sides(learner, error);
}

json_t *learn_lexicon(const Lesson *lesson, GString *out, GError **error)
{
    g_auto(Learner) learner = {
        .lesson = lesson,
        .pmi = pmi_new(),
        .text = g_string_new(NULL),
        .tokens = tokens_new(),
        .seeds = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
        .labels = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
        .unmet = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
        .skipped = json_object(),
    };
    int64_t written[LONGEST_NGRAM] = {0};
    if (!read_all(&learner, error) ||
        !pmi_write(learner.pmi, out, written, lesson->reading.progress, error))
        return NULL;
    return json_pack("{s{sI sI} sO sI sI sI}", "texts", "positive", learner.texts[SIDE_POSITIVE],
                     "negative", learner.texts[SIDE_NEGATIVE], "skipped", learner.skipped,
                     "unigrams", (json_int_t)written[0], "bigrams", (json_int_t)written[1],
                     "trigrams", (json_int_t)written[2]);
}
