/* The same bytes as a lexicon's file, as a saved lexicon, and as texts and seeds to learn from. */
#include "tests/fuzz/fuzz.h"

#include "datasets/lexicon.h"
#include "datasets/lexicon/learn.h"

static void check_lexicon(const Lexicon *lexicon)
{
    enum { WORDS = 4 };
    Prior priors[WORDS][LONGEST_NGRAM];
    g_autoptr(Tokens) tokens = tokens_new();
    tokens_split(tokens, &(Example){.text = "not very good ."});
    lexicon_match(lexicon, tokens, priors);
    for (int token = 0; token < WORDS; token++)
        for (int n = 0; n < LONGEST_NGRAM; n++)
            g_assert_true(priors[token][n].bin <= PMI_BINS &&
                          priors[token][n].manual <= MANUAL_SCORES);
    json_decref(lexicon_facts(lexicon));
}

/* Whether it could be read. */
static bool check_file(const char *path, const char *tag)
{
    g_autofree char *tagged = g_strconcat(path, tag, NULL);
    g_autoptr(GError) error = NULL;
    g_autoptr(Lexicon) lexicon = lexicon_read((const char *[]){tagged, NULL}, NULL, NULL, &error);
    check_error(error);
    if (lexicon)
        check_lexicon(lexicon);
    return lexicon;
}

static void check_saved(const uint8_t *data, size_t size)
{
    g_autoptr(GBytes) bytes = g_bytes_new_static(data, size);
    g_autoptr(Lexicon) lexicon = lexicon_restore(bytes, NULL);
    if (lexicon)
        check_lexicon(lexicon);
}

/* Whatever is learned can be read. */
static void check_learning(char *path, bool as_seeds)
{
    g_autofree char *positive = g_strconcat(path, "@positive", NULL);
    g_autofree char *negative = g_strconcat(path, "@negative", NULL);
    Lesson lesson = {.corpora = (char *[]){positive, negative, negative, NULL},
                     .seeds = (char *[]){as_seeds ? path : NULL, NULL}};
    g_autoptr(GString) text = g_string_new(NULL);
    g_autoptr(GError) error = NULL;
    json_auto_t *facts = learn_lexicon(&lesson, text, &error);
    check_error(error);
    g_auto(MemoryFile) learned = memory_file(text->str, text->len);
    g_assert_true(!facts || check_file(learned.path, ""));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char *const tags[] = {"", "@negative", "@pmi", "@positive@latin1"};
    g_auto(MemoryFile) file = memory_file(data, size);
    check_file(file.path, tags[size % G_N_ELEMENTS(tags)]);
    check_saved(data, size);
    check_learning(file.path, size % 3 == 0);
    return 0;
}
