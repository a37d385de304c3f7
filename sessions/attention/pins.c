/* Pinned sentences. Each change starts from pins.json, which another process may have changed. */
#include "datasets/marks.h"
#include "sessions/attention/link.h"
#include "sessions/fields.h"

/* The index of the pin with this text, and this aspect too if `exactly`; or -1. */
static int find_pin(const Attention *attention, json_t *sentence, bool exactly)
{
    size_t i;
    json_t *pin;
    json_array_foreach (attention->pins, i, pin)
        if (exactly ? json_equal(pin, sentence)
                    : json_equal(json_object_get(pin, "text"), json_object_get(sentence, "text")))
            return (int)i;
    return -1;
}

static bool read_pins(Workbench *workbench, GError **error)
{
    g_autofree char *path = workspace_file(workbench->workspace, WORKSPACE_PINS);
    if (!g_file_test(path, G_FILE_TEST_EXISTS))
        return true;
    json_auto_t *saved = load_json(path, error);
    if (!saved)
        return false;
    json_array_clear(workbench->attention->pins);
    size_t i;
    json_t *pin;
    json_array_foreach (json_object_get(saved, "pins"), i, pin)
        if (json_is_string(json_object_get(pin, "text")))
            json_array_append(workbench->attention->pins, pin);
    return true;
}

static bool write_pins(Workbench *workbench, GError **error)
{
    g_autofree char *path = workspace_file(workbench->workspace, WORKSPACE_PINS);
    json_auto_t *saved = json_pack("{sO}", "pins", workbench->attention->pins);
    attention_refresh(workbench->attention);
    return store_json(path, saved, error);
}

void attention_load_pins(Workbench *workbench)
{
    g_autoptr(GError) error = NULL;
    if (!read_pins(workbench, &error))
        workbench_note(workbench, "%s", error->message);
}

bool workbench_pin(Workbench *workbench, const char *text, const char *aspect, GError **error)
{
    Attention *attention = workbench->attention;
    json_auto_t *sentence = text ? sentence_new(text, aspect) : attention_asked(attention);
    if (!sentence)
        return FAIL_USAGE(error, "nothing has been explained yet; give the sentence to pin");
    g_autoptr(Marked) marked = marked_parse(text_at(sentence, "text"), NULL, TASK_TERM, error);
    if (!marked || !read_pins(workbench, error))
        return false;
    if (find_pin(attention, sentence, true) < 0)
        json_array_append(attention->pins, sentence);
    return write_pins(workbench, error);
}

bool workbench_unpin(Workbench *workbench, const char *text, GError **error)
{
    Attention *attention = workbench->attention;
    if (!read_pins(workbench, error))
        return false;
    json_auto_t *sentence = text ? sentence_new(text, NULL) : NULL;
    if (!sentence)
        json_array_clear(attention->pins);
    else if (find_pin(attention, sentence, false) < 0)
        return FAIL(error, "\"%s\" is not pinned; unpin alone drops every pin", text);
    for (int at; sentence && (at = find_pin(attention, sentence, false)) >= 0;)
        json_array_remove(attention->pins, at);
    return write_pins(workbench, error);
}
