#include "tests/unit/engine/rig.h"

#include <string.h>

static void assert_refused(const char *line, const char *message)
{
    json_auto_t *pairs = pairs_from(line);
    g_autoptr(GError) error = NULL;
    assert_null(settings_new(pairs, &error));
    assert_int_equal(error->code, ERROR_USAGE);
    assert_string_equal(error->message, message);
}

static void mistakes_are_named(void **state G_GNUC_UNUSED)
{
    assert_refused("hpos=2", "no setting is named hpos; did you mean hops?");
    assert_refused("colour=red", "no setting is named colour; `help settings` lists them");
    assert_refused("hops=0", "hops must be a whole number from 1 to 16, not \"0\"");
    assert_refused("hops=2.5", "hops must be a whole number from 1 to 16, not \"2.5\"");
    assert_refused("dim=1000000", "dim must be a whole number from 1 to 16384, not \"1000000\"");
    assert_refused("dropout=nan", "dropout must be a number from 0 to 0.95, not \"nan\"");
    assert_refused("dropout=0,3", "dropout must be a number from 0 to 0.95, not \"0,3\"");
    assert_refused("dropout=", "dropout must be a number from 0 to 0.95, not \"\"");
    assert_refused("update=some", "update must be rows or dense, not \"some\"");
    assert_refused("freeze=maybe", "freeze must be true or false, not \"maybe\"");
}

static void the_paper_preset_is_the_papers_and_yields_to_the_user(void **state G_GNUC_UNUSED)
{
    g_autoptr(Settings) paper = settings_from("hops=2 preset=paper vectors=glove");
    assert_int_equal(paper->hops, 2);
    assert_true(paper->update == UPDATE_DENSE && paper->split == SPLIT_RANDOM &&
                paper->query == QUERY_SUM);
    assert_true(paper->distance == 0 && paper->dropout == 0 && !paper->class_weights &&
                !paper->freeze);
    assert_true(paper->batch == 25 && paper->epochs == 25 && paper->patience == 5 &&
                paper->length_cap == 95);
    assert_true(paper->lr == 1e-3 && paper->l2 == 1e-5 && paper->scale == 0.01 &&
                paper->tau == 0.1);
}

static void settings_survive_saving(void **state G_GNUC_UNUSED)
{
    json_auto_t *typed = json_pack("{sf si sb s[si]}", "lr", 0.1 + 0.2, "hops", 2, "freeze", true,
                                   "labels", "bad", 5);
    g_autoptr(Settings) first = settings_new(typed, NULL);
    assert_true(first->lr == 0.1 + 0.2 && first->hops == 2 && first->freeze);
    assert_string_equal(first->labels, "bad,5");
    json_auto_t *saved = settings_to_json(first);
    g_autoptr(Settings) second = settings_restore(saved, NULL);
    json_auto_t *again = settings_to_json(second);
    assert_true(json_equal(saved, again));
}

static void saved_settings_owe_nothing_to_the_defaults(void **state G_GNUC_UNUSED)
{
    g_autoptr(Settings) usual = settings_new(NULL, NULL);
    for (const Setting *setting = setting_table; setting->name; setting++) {
        json_auto_t *saved = settings_to_json(usual);
        json_object_del(saved, setting->name);
        g_autoptr(Settings) restored = settings_restore(saved, NULL);
        bool text = setting->type == SETTING_TEXT || setting->type == SETTING_PATH;
        assert_int_equal(restored != NULL, text || setting->absent);
    }
    json_auto_t *newer = settings_to_json(usual);
    json_object_set_new(newer, "warmup", json_integer(5));
    g_autoptr(GError) error = NULL;
    assert_null(settings_restore(newer, &error));
    assert_string_equal(error->message, "it has a setting of a newer dymem");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(mistakes_are_named),
        cmocka_unit_test(the_paper_preset_is_the_papers_and_yields_to_the_user),

        cmocka_unit_test(settings_survive_saving),
        cmocka_unit_test(saved_settings_owe_nothing_to_the_defaults),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
