#include "tests/unit/datasets/support.h"

#include "datasets/lexicon.h"
#include "datasets/lexicon/learn.h"

#define PATHS(...) ((const char *[]){__VA_ARGS__, NULL})
#define SIX(line) line line line line line line

/* "NGRAM=BIN/MANUAL" for each n-gram of the text that has a prior, with - for a missing half. */
static char *describe_matches(const Lexicon *lexicon, const char *text)
{
    static const char *const scores[] = {"-", "-1", "-0.5", "0", "0.5", "1"};
    g_autoptr(Tokens) tokens = tokens_new();
    tokens_split(tokens, &(Example){.text = text});
    g_autofree Prior(*priors)[LONGEST_NGRAM] = g_malloc_n(tokens->list->len, sizeof *priors);
    lexicon_match(lexicon, tokens, priors);
    GString *out = g_string_new(NULL);
    for (int last = 0; last < (int)tokens->list->len; last++)
        for (int n = 1; n <= LONGEST_NGRAM; n++) {
            Prior prior = priors[last][n - 1];
            if (!prior.bin && !prior.manual)
                continue;
            g_string_append(out, out->len ? " " : "");
            for (int i = last + 1 - n; i <= last; i++)
                g_string_append_printf(out, "%s%c", tokens_word(tokens, i), i < last ? '_' : '=');
            g_string_append_printf(out, "%c/%s", "-12345"[prior.bin], scores[prior.manual]);
        }
    return g_string_free(out, false);
}

static void check_files(const char *const *paths, const char *text, const char *expected)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(Lexicon) lexicon = lexicon_read(paths, NULL, NULL, &error);
    assert_described(lexicon ? describe_matches(lexicon, text) : g_strdup(error->message),
                     expected);
}

static void check(const char *content, const char *text, const char *expected)
{
    check_files(PATHS(scratch_write("file", content)), text, expected);
}

static void check_facts(const Lexicon *lexicon, const char *expected)
{
    assert_non_null(lexicon);
    json_auto_t *facts = lexicon_facts(lexicon);
    assert_described(g_strdelimit(json_dumps(facts, JSON_EMBED), "\"", '\''), expected);
}

static void reads_mpqa(void **state G_GNUC_UNUSED)
{
    check(
        "type=weaksubj len=1 word1=a pos1=adj stemmed1=n polarity=positive priorpolarity=weakneg\n"
        "type=strongsubj len=1 word1=b pos1=adj stemmed1=n m priorpolarity=negative\n"
        "type=weaksubj len=1 word1=c pos1=adj priorpolarity=positive mpqapolarity=strongneg\n"
        "type=strongsubj len=1 word1=d pos1=adj stemmed1=1 priorpolarity=both\n"
        "type=strongsubj len=1 word1=well-made pos1=adj stemmed1=n priorpolarity=positive",
        "A b c d well-made e", "a=-/-0.5 b=-/-1 c=-/0.5 d=-/0 well_-_made=-/1");
    check("type=weaksubj word1=a priorpolarity=negative\ntype=weaksubj word1=b\n", "",
          "file:2: expected MPQA's word1= and priorpolarity=");
}

static void bins_pmi_at_the_papers_edges(void **state G_GNUC_UNUSED)
{
    check("; a\t-2\t3\t3\nb\t-1.999\t0\t6\nc\t-1\t6\t0\nd\t-0.999\t9\t9\ne\t0.999\t9\t9\n"
          "f\t1\t9\t9\ng\t1.999\t9\t9\n\"\t2\t9\t9\n#h\t1e300\t9\t9\nrare\t5\t3\t2\n",
          "; a b c d e f g \" #h rare",
          ";_a=1/- b=2/- c=2/- d=3/- e=3/- f=4/- g=4/- \"=5/- #h=5/-");
    check("\"a\"\t\"−2\"\t\"1,200\u202f000\"\t\"3.0\"\n\"b\"\t1\t2.0\t3\n", "a b", "a=1/-");
    check("\" a \"\t2\t9\t9\tnote\n", "\"a\"", "\"_a_\"=5/-");
    scratch_write("bare", "a\t1.5\nb\t-3\n");
    check_files(PATHS("bare@pmi"), "a b", "a=4/- b=1/-");
}

static void shares_the_tokeniser_and_counts_what_it_skips(void **state G_GNUC_UNUSED)
{
    scratch_compress("nrc", "gzip",
                     "Don't like\t-3\t1\t9\ndon't like it\t-3\t1\t9\nrare\t5\t5\t0\n\t1\t9\t9\n"
                     "like\t1\t9\t9\nlike it\t0\t9\t9\n");
    g_autoptr(Lexicon) lexicon = lexicon_read(PATHS("nrc"), NULL, NULL, NULL);
    check_facts(lexicon, "'unigrams': 1, 'bigrams': 1, 'trigrams': 1, 'automatic': 3, 'manual': 0, "
                         "'skipped': {'too rare': 1, 'too long': 1, 'empty': 1}");
    assert_described(describe_matches(lexicon, "I DON’T like it"),
                     "like=4/- do_n't_like=1/- like_it=3/-");
}

static void scales_scores_however_they_were_saved(void **state G_GNUC_UNUSED)
{
    static const char *const forms[] = {
        "a\t-4\nb c\t2\nd\t2.1\ne\t0\n;)\t-0.1",
        ";)\t-0.1\t0.8\t[-1, 1]\r\na\t-4\t1\r\nb c\t2\t1\r\nd\t2.1\t1\r\ne\t0\t1\r\n",
        "\ufeffword,score\na,-4\n\"b c\",2\n,\nd,2.1\ne,0\n;),-0.1\n",
        "word;score\ra;-4\rb c;2\rd;2,1\re;0\r\";)\";-0,1\r;\r",
        "My list\n\nword;score\na;-4\nb c;2\nd;2.1\ne;0\n\";)\";-0.1\n",
        "\"a\"\t-4\n\"b c\"\t2\n\"d\"\t2.1\n\"e\"\t0\n\";)\"\t-0.1\n",
        "Score,Word\n-4,a\n2,\"b c\"\n2.1,d\n0,e\n-0.1,;)\n",
        "-4\ta\n2\tb c\n2,1\td\n0\te\n-0,1\t;)\n",
        "# Version 2\n\na -4\nb c  +2 \n# more\nd 2.1\ne 0\n;) -0.1\n",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(forms); i++)
        check(forms[i], "a b c d e ;)", "a=-/-1 b_c=-/0.5 d=-/1 e=-/0 ;)=-/-0.5");
    check("word,sentiment\na,Negative\nb,positive\nc,neutral\n", "a b c", "a=-/-1 b=-/1 c=-/0");
    check("label;word\nNegative;a\npositive;b\n", "a b", "a=-/-1 b=-/1");
    check("a,-3\nb,3\nc,3\nd,3\ne,3\nTotal,9\n", "a b total", "a=-/-1 b=-/1");
    check("a,-3\nb,3\ntotal,1\n", "a total", "a=-/-1 total=-/0.5");
}

static void refuses_what_it_would_misread(void **state G_GNUC_UNUSED)
{
    check("a\t-1\nb\tnan\n", "", "file:2: expected a term and its score");
    check("a\t\nb\t-1\n", "", "file:1: expected a term and its score");
    check("a\tNA\nb\t-1\n", "", "file:1: expected a term and its score");
    check("a\t1\t9\t9\nb\t1\t9\n", "", "file:2: expected a term, its score and two counts");
    check("aback\tanger\t0\naback\tpositive\t0\n", "", "file:1: expected a term alone, or...");
    check(",word,score\n0,a,-1\n1,b,1\n", "", "file:2: expected only a score or polarity and...");
    check("happy\t8.3\nsad\t2.1\n", "", "file: no score is below 0...");
    check("; nothing\n\n", "", "file: it has no entries");
    check("a\t1\t2\t3\n", "", "file: no entry is of use...");
}

static void finds_a_word_lists_polarity(void **state G_GNUC_UNUSED)
{
    check(";;;\n; Opinion Lexicon: Negative\n; not always positive or negative\n\na\n#b\n", "a #b",
          "a=-/-1 #b=-/-1");
    check_files(PATHS(scratch_write("PositiveWords.txt", "a\n")), "a", "a=-/1");
    check_files(PATHS(scratch_write("my@neg.txt", "a\n")), "a", "a=-/-1");
    static const char *const unclear[][2] = {
        {"posts.txt", "a\n"},
        {"pos-and-neg.txt", "a\n"},
        {"non-negative.txt", "a\n"},
        {"positive.txt", "# Negative words\na\n"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(unclear); i++) {
        g_autoptr(GError) error = NULL;
        assert_null(
            lexicon_read(PATHS(scratch_write(unclear[i][0], unclear[i][1])), NULL, NULL, &error));
        assert_error_says(&error, "FILE@positive or FILE@negative");
    }
    check_files(PATHS("positive.txt@negative"), "a", "a=-/-1");
    scratch_write("anger", "a\t0.9\nb\t0.2\n");
    check_files(PATHS("anger@negative"), "a b", "a=-/-1 b=-/-0.5");
}

static void averages_repeats_in_any_order(void **state G_GNUC_UNUSED)
{
    scratch_write("one", "a\t0.7\t5\t5\nb\t3\t30\t0\n");
    scratch_write("two", "A\t1.3\t5\t5\nb\t-3\t0\t10\n");
    scratch_write("three", "a\t2\nb\t-2\nc\t1\nc\t2\nd\t-1\n");
    scratch_write("positive", "b\nd\n");
    const char *expected = "a=4/1 b=4/0 c=-/1 d=-/0.5";
    check_files(PATHS("one", "two", "three", "positive"), "a b c d", expected);
    check_files(PATHS("positive", "three", "two", "one"), "a b c d", expected);
}

static void gives_each_file_its_encoding(void **state G_GNUC_UNUSED)
{
    scratch_write("negative.txt", "bad\nna\xefve\n");
    scratch_write("positive.txt", "café\n");
    check_files(PATHS("negative.txt"), "", "negative.txt:2: this is not UTF-8 text; put its...");
    check_files(PATHS("negative.txt@latin1", "positive.txt"), "naïve café", "naïve=-/-1 café=-/1");

    scratch_write("catalogue.json",
                  "{\"version\": 1, \"entries\": {\"old\": {\"title\": \"\", \"credit\": \"\", "
                  "\"terms\": \"\", \"encoding\": \"latin1\", \"files\": [{\"path\": \"README\"}, "
                  "{\"part\": \"lexicon\", \"path\": \"negative.txt\"}]}}}");
    const Places places = {.share = "."};
    g_autoptr(GError) error = NULL;
    g_auto(GStrv) paths = lexicon_locate(&places, "old, positive.txt,", NULL);
    check_files((const char *const *)paths, "naïve café", "naïve=-/-1 café=-/1");
    assert_null(lexicon_locate(&places, "odl", &error));
    assert_error_says(&error, "\"odl\" is neither a file nor one of old");
}

static void stops_when_cancelled(void **state G_GNUC_UNUSED)
{
    g_autoptr(GError) error = NULL;
    Progress progress = {.cancelled = true};
    assert_null(
        lexicon_read(PATHS(scratch_write("file", "; c\na\t-1\n")), NULL, &progress, &error));
    assert_int_equal(error->code, ERROR_CANCELLED);
}

/* Worked out from the format's description alone. */
static const char version_1[] = "dymemlex\1\0\0\0\2\0\0\0"
                                "\x50\xbf\xa1\x4e\x3e\x61\xce\x2e"
                                "\x2d\x3e\xd7\x83\x15\x13\x9d\x6e";

static Lexicon *restore(const void *data, size_t size, GError **error)
{
    g_autoptr(GBytes) bytes = g_bytes_new(data, size);
    return lexicon_restore(bytes, error);
}

static void keeps_the_released_form(void **state G_GNUC_UNUSED)
{
    g_autoptr(Lexicon) saved = restore(version_1, sizeof version_1 - 1, NULL);
    assert_described(describe_matches(saved, "not good"), "good=5/1 not_good=2/-");
    scratch_write("nrc", "good\t2\t9\t1\nnot good\t-1\t1\t9\n");
    g_autoptr(Lexicon) read =
        lexicon_read(PATHS("nrc", scratch_write("pos", "good")), NULL, NULL, NULL);
    assert_true(g_bytes_equal(lexicon_bytes(read), lexicon_bytes(saved)));
}

static void refuses_damaged_bytes(void **state G_GNUC_UNUSED)
{
    g_autoptr(GError) error = NULL;
    for (size_t size = 0; size <= sizeof version_1; size++)
        if (size != sizeof version_1 - 1) {
            assert_null(restore(version_1, size, &error));
            assert_error_says(&error, "damaged");
        }
    static const struct {
        int at;
        char value;
        const char *message;
    } faults[] = {{0, 'x', "damaged"},    {8, 2, "version 2"},     {15, '\xff', "damaged"},
                  {16, 6, "damaged"},     {16, 6 << 3, "damaged"}, {16, '\xc1', "damaged"},
                  {23, '\xff', "damaged"}};
    for (size_t i = 0; i < G_N_ELEMENTS(faults); i++) {
        g_autofree char *bytes = g_memdup2(version_1, sizeof version_1);
        bytes[faults[i].at] = faults[i].value;
        assert_null(restore(bytes, sizeof version_1 - 1, &error));
        assert_error_says(&error, faults[i].message);
    }
}

/* ---- Learning ---- */

/* The lexicon's text, or the error's. */
static char *learn(Lesson lesson)
{
    g_autoptr(GError) error = NULL;
    GString *out = g_string_new(NULL);
    lesson.seeds = lesson.seeds ?: (char *[]){NULL};
    json_auto_t *facts = learn_lexicon(&lesson, out, &error);
    return g_string_free(facts ? out : g_string_assign(out, error->message), false);
}

#define TEXTS(...)                                                                                 \
    .corpora = (char *[])                                                                          \
    {                                                                                              \
        __VA_ARGS__, NULL                                                                          \
    }

/* With 18 positive tokens and 17 negative, a score is ln(p/18 + 1/35) − ln(n/17 + 1/35). */
static void learns_smoothed_pmi(void **state G_GNUC_UNUSED)
{
    scratch_write("up", SIX("so very GOOD\n"));
    scratch_write("down", SIX("so bad\n") "meh\nmeh\nmeh\nmeh\nmeh\n");
    assert_described(learn((Lesson){TEXTS("up@positive", "down@negative")}),
                     "good\t2.539\t6\t0\nso very\t2.539\t6\t0\nso very good\t2.539\t6\t0\n"
                     "very\t2.539\t6\t0\nvery good\t2.539\t6\t0\nso\t-0.053\t6\t6\n"
                     "bad\t-2.592\t0\t6\nso bad\t-2.592\t0\t6\n");
}

/* With 12 tokens a side, six sightings on one give ±ln 13. */
static void keeps_seeds_out(void **state G_GNUC_UNUSED)
{
    scratch_write("tweets", SIX("a #Good &lt;3\n") SIX("#odd c d #bad\n") SIX("e #good #bad\nf\n"));
    scratch_write("seeds", "good\tpositive\nodd\tpositive\n#bad\tnegative\nodd\tnegative\n");
    assert_described(learn((Lesson){TEXTS("tweets"), .seeds = (char *[]){"seeds", NULL}}),
                     "<3\t2.565\t6\t0\na\t2.565\t6\t0\n"
                     "c\t-2.565\t0\t6\nc d\t-2.565\t0\t6\nd\t-2.565\t0\t6\n");
    assert_described(learn((Lesson){TEXTS("tweets"), .positive = "#good", .negative = "#a-b"}),
                     "the seed \"#a-b\" is not a hashtag");
}

static void learns_from_chosen_labels(void **state G_GNUC_UNUSED)
{
    scratch_write("stars", "text,label\n" SIX("a,5.0\nb,1\nc,3\n"));
    assert_described(learn((Lesson){TEXTS("stars"), .positive = "5", .negative = "1"}),
                     "a\t2.565\t6\t0\nb\t-2.565\t0\t6\n");
    assert_described(learn((Lesson){TEXTS("stars"), .positive = "5", .negative = "1,2"}),
                     "no text was taken by the label \"2\"; skipped were \"label 3\": 6");
    assert_described(learn((Lesson){TEXTS("stars"), .positive = "5", .negative = "5"}),
                     "the label \"5\" is given as both positive and negative");
    assert_described(learn((Lesson){TEXTS("stars")}), "no text is positive; name its labels...");
}

/* Counts every n-gram of the text the plain way, in a table from its spelling to int[2]. */
static void count_plainly(GHashTable *counts, Tokens *tokens, const char *text, bool positive)
{
    tokens_split(tokens, &(Example){.text = text});
    for (guint first = 0; first < tokens->list->len; first++) {
        g_autoptr(GString) term = g_string_new(NULL);
        for (guint i = first; i < MIN(first + LONGEST_NGRAM, tokens->list->len); i++) {
            g_string_append_printf(term, "%s%s", i > first ? " " : "", tokens_word(tokens, i));
            if (!g_hash_table_contains(counts, term->str))
                g_hash_table_insert(counts, g_strdup(term->str), g_new0(int, 2));
            ((int *)g_hash_table_lookup(counts, term->str))[positive]++;
        }
    }
}

static void write_random_corpus(const char *path, GRand *random, GHashTable *counts, bool positive)
{
    static const char *const words[] = {"a", "B", "c", "don't", ":D", "\"",  ";",  "#",   "#x",
                                        ",", "…", "é", "屏幕",  "👍",  "3.5", "@u", "rare"};
    g_autoptr(Tokens) tokens = tokens_new();
    g_autoptr(GString) all = g_string_new(NULL);
    for (int line = g_rand_int_range(random, 50, 1500); line > 0; line--) {
        size_t start = g_string_append(all, "a")->len - 1;
        for (int left = g_rand_int_range(random, 0, 9); left > 0; left--) {
            int bound = g_rand_int_range(random, 0, G_N_ELEMENTS(words)) + 1;
            g_string_append_printf(all, " %s", words[g_rand_int_range(random, 0, bound)]);
        }
        count_plainly(counts, tokens, all->str + start, positive);
        g_string_append_c(all, '\n');
    }
    scratch_write(path, all->str);
}

/* Exactly the common n-grams are written, with their counts, and each is found after a save. */
static void learning_agrees_with_plain_counting(void **state G_GNUC_UNUSED)
{
    for (int seed = 1; seed <= 10; seed++) {
        g_autoptr(GRand) random = g_rand_new_with_seed(seed);
        g_autoptr(GHashTable) counts =
            g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
        g_autoptr(Tokens) tokens = tokens_new();
        write_random_corpus("up", random, counts, true);
        write_random_corpus("down", random, counts, false);
        g_autofree char *text = learn((Lesson){TEXTS("up@positive", "down@negative")});
        g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
        for (char **line = lines; **line; line++) {
            g_auto(GStrv) fields = g_strsplit(*line, "\t", -1);
            const int *seen = g_hash_table_lookup(counts, fields[0]);
            assert_non_null(seen);
            assert_int_equal(seen[true], strtol(fields[2], NULL, 10));
            assert_int_equal(seen[false], strtol(fields[3], NULL, 10));
        }

        g_autoptr(Lexicon) read = lexicon_read(PATHS(scratch_write("pmi", text)), NULL, NULL, NULL);
        g_autoptr(Lexicon) restored = lexicon_restore(lexicon_bytes(read), NULL);
        g_autoptr(GList) terms = g_hash_table_get_keys(counts);
        for (const GList *term = terms; term; term = term->next) {
            const int *seen = g_hash_table_lookup(counts, term->data);
            Prior priors[LONGEST_NGRAM][LONGEST_NGRAM];
            tokens_split(tokens, &(Example){.text = term->data});
            lexicon_match(restored, tokens, priors);
            guint last = tokens->list->len - 1;
            assert_int_equal(priors[last][last].bin > 0, seen[false] + seen[true] > TOO_RARE);
        }
    }
}

static void leaves_out_words_that_would_not_read_back(void **state G_GNUC_UNUSED)
{
    scratch_write("up", SIX("a ½\n"));
    scratch_write("down", SIX("b ½\n"));
    assert_described(learn((Lesson){TEXTS("up@positive", "down@negative")}),
                     "a\t2.565\t6\t0\nb\t-2.565\t0\t6\n");
}

/* The published files are not ours to ship, so this needs $DYMEM_DATA. */
static void reads_the_published_lexicons(void **state G_GNUC_UNUSED)
{
    static const char *const published[][4] = {
        {"mpqa",
         "'unigrams': 6732, 'bigrams': 1, 'trigrams': 150, 'automatic': 0, 'manual': 6883, "
         "'skipped': {'too rare': 0, 'too long': 3, 'empty': 0}",
         "abase impassive", "abase=-/-1 impassive=-/-0.5"},
        {"nrc-hashtag",
         "'unigrams': 30928, 'bigrams': 149011, 'trigrams': 343, 'automatic': 180282, "
         "'manual': 0, 'skipped': {'too rare': 189956, 'too long': 405, 'empty': 0}",
         "#perfection", "#perfection=5/-"},
        {"hu-liu", "'unigrams': 6560, 'bigrams': 3, 'trigrams': 216,...", "naïve envious good",
         "naïve=-/-1 envious=-/0 good=-/1"},
        {"vader", "'unigrams': 7288, 'bigrams': 82, 'trigrams': 91,...", ";) horrible",
         ";)=-/0.5 horrible=-/-1"},
        {"afinn", "'unigrams': 3326, 'bigrams': 28, 'trigrams': 26,...", "not good",
         "good=-/1 not_good=-/-0.5"},
    };
    if (!g_getenv("DYMEM_DATA") || !*g_getenv("DYMEM_DATA"))
        skip();
    for (size_t i = 0; i < G_N_ELEMENTS(published); i++) {
        g_auto(GStrv) paths = lexicon_locate(&(Places){"share", "none"}, published[i][0], NULL);
        if (!paths) {
            print_message("%s is absent\n", published[i][0]);
            continue;
        }
        g_autoptr(Lexicon) lexicon = lexicon_read((const char *const *)paths, NULL, NULL, NULL);
        check_facts(lexicon, published[i][1]);
        assert_described(describe_matches(lexicon, published[i][2]), published[i][3]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(reads_mpqa),
        SCRATCH_TEST(bins_pmi_at_the_papers_edges),
        SCRATCH_TEST(shares_the_tokeniser_and_counts_what_it_skips),
        SCRATCH_TEST(scales_scores_however_they_were_saved),
        SCRATCH_TEST(refuses_what_it_would_misread),
        SCRATCH_TEST(finds_a_word_lists_polarity),
        SCRATCH_TEST(averages_repeats_in_any_order),
        SCRATCH_TEST(gives_each_file_its_encoding),
        SCRATCH_TEST(stops_when_cancelled),
        SCRATCH_TEST(keeps_the_released_form),
        SCRATCH_TEST(refuses_damaged_bytes),
        SCRATCH_TEST(learns_smoothed_pmi),
        SCRATCH_TEST(keeps_seeds_out),
        SCRATCH_TEST(learns_from_chosen_labels),
        SCRATCH_TEST(learning_agrees_with_plain_counting),
        SCRATCH_TEST(leaves_out_words_that_would_not_read_back),
        cmocka_unit_test(reads_the_published_lexicons),
    };
    return cmocka_run_group_tests_name("lexicon", tests, NULL, NULL);
}
