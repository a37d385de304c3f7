#include "tests/unit/engine/rig.h"

#include <glib/gstdio.h>

static char *write_file(const char *content)
{
    char *path = NULL;
    g_close(g_file_open_tmp(NULL, &path, NULL), NULL);
    assert_true(g_file_set_contents(path, content, -1, NULL));
    return path;
}

/* The lattice of "do not must try it", as each node's kind and children. */
static char *lattice_under(const char *line, int cap)
{
    g_autofree char *automatic =
        write_file("must try\t2.5\t9\t1\nnot must try\t-1.5\t1\t9\ntry it\t1\t9\t3\n");
    g_autofree char *manual = write_file("try\t1\nawful\t-1\n");
    g_autoptr(Lexicon) lexicon =
        lexicon_read((const char *[]){automatic, manual, NULL}, NULL, NULL, NULL);
    g_unlink(automatic);
    g_unlink(manual);
    assert_non_null(lexicon);

    g_autoptr(Settings) settings = settings_from(line);
    g_autoptr(Tokens) tokens = tokens_new();
    g_autoptr(Corpus) corpus = corpus_new();
    tokens_split(tokens, &(Example){.text = "do not must try it"});
    g_array_set_size(corpus->words, 5);
    Priors *priors = (Priors *)g_array_set_size(corpus->priors, tokens->list->len)->data;
    lexicon_match(lexicon, tokens, priors);
    lattice_choose_paths(priors, (int)tokens->list->len, settings);
    Sample sample = {.length = 5, .term = 4, .term_length = 1};
    sample_cap(&sample, cap);

    Node nodes[5 * NODES_PER_TOKEN];
    GString *text = g_string_new(NULL);
    for (int row = 0, end = lattice_build(nodes, 0, 0, corpus, &sample); row < end; row++) {
        g_string_append_printf(text, "%s%c", row ? " " : "", "cfpm"[nodes[row].kind]);
        for (int k = 0; k < 2 && nodes[row].child[k] != NO_ROW; k++)
            g_string_append_printf(text, "%s%d", k ? "+" : "", nodes[row].child[k]);
    }
    return g_string_free(text, false);
}

static void each_ablation_gives_its_lattice(void **state G_GNUC_UNUSED)
{
    static const char *const expected[][2] = {
        {"", "f f0 f1 c2 p2 m3+4 p1 m5+6 p0 m7+8 c9 p2 m10+11"},
        {"paths=manual", "c c0 f1 c2 p2 m3+4 c5"},
        {"paths=automatic", "f f0 f1 c2 p1 m3+4 p0 m5+6 c7 p2 m8+9"},
        {"ngrams=2", "c f0 f1 c2 p2 m3+4 p1 m5+6 c7 p2 m8+9"},
        {"ngrams=1 paths=automatic", "c c0 c1 c2 c3"},
        {"longest=true", "f c0 f1 c2 p0 m3+4 c5 p2 m6+7"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(expected); i++) {
        g_autofree char *lattice = lattice_under(expected[i][0], 5);
        assert_string_equal(lattice, expected[i][1]);
    }
}

static void no_path_starts_before_a_cut(void **state G_GNUC_UNUSED)
{
    g_autofree char *lattice = lattice_under("", 3);
    assert_string_equal(lattice, "f c0 p0 m1+2 p m3+4 c5 p0 m6+7");
}

static void recurrent_weights_start_orthogonal_and_remembering(void **state G_GNUC_UNUSED)
{
    g_autoptr(Rig) rig = rig_new(NULL, "model=lstm hidden=20", cpu_backend());
    float *const *forget = rig->weights->rows[rig_find(rig, "lstm.H")] + 20;
    for (int pair = 0; pair < 20 * 20; pair++) {
        double product = 0;
        for (int k = 0; k < 20; k++)
            product += forget[pair / 20][k] * forget[pair % 20][k];
        assert_near(product, pair / 20 == pair % 20, 1e-4, "two rows");
    }
    for (int gate = 0; gate < 4; gate++)
        assert_near(rig->weights->rows[rig_find(rig, "lstm.b")][gate][19], gate == 1, 0, "bias");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_ablation_gives_its_lattice),
        cmocka_unit_test(no_path_starts_before_a_cut),
        cmocka_unit_test(recurrent_weights_start_orthogonal_and_remembering),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
