#include "scripting/typing.h"

#include "scripting/browse.h"
#include "scripting/help.h"
#include "scripting/line.h"
#include "scripting/talk/talk.h"
#include "sessions/attention.h"
#include "sessions/sweep.h"

bool typing_wants_sentences(const Desk *desk)
{
    if (talk_is_showing(desk->talk))
        return talk_slide(desk->talk)->kind == SLIDE_ATTENTION;
    return desk->view == VIEW_ATTENTION || (desk->view == VIEW_ERRORS && desk->errors->editing);
}

const char *typing_order(const char *line)
{
    return line + (*line == '/');
}

static bool takes_sentence(const Command *command)
{
    return command &&
           g_strv_contains((const char *[]){"explain", "pin", "unpin", NULL}, command->name);
}

/* Quoted, or with a sign that prose lacks, as lr=0.1, fig.svg, a,b and 2 are. */
static bool looks_technical(const Word *word)
{
    const char *text = word->text, *sign = strpbrk(text, "=/.,*");
    return word->quoted || g_ascii_isdigit(*text) || g_str_has_prefix(text, "--") ||
           (sign &&
            (*sign == '=' || *sign == '*' || (sign[1] && strspn(sign, ".!?") < strlen(sign))));
}

static bool is_catalogued(const Desk *desk, const Command *command, const char *name)
{
    if (!command_has_argument(command, ARGUMENT_DATA) &&
        !command_has_argument(command, ARGUMENT_ENTRY))
        return false;
    g_auto(GStrv) names = catalogue_names(workbench_places(desk->workbench), NULL);
    return g_strv_contains((const char *const *)names, name);
}

static bool is_plain(const Desk *desk, const Command *command, const Word *word)
{
    const Argument *argument = command->arguments;
    if (looks_technical(word) ||
        (argument->choices && g_strv_contains(argument->choices, word->text)))
        return false;
    g_autoptr(GPtrArray) runs = g_ptr_array_new();
    json_auto_t *topic = argument->kind == ARGUMENT_TOPIC ? help_on(word->text, NULL) : NULL;
    return !topic && !browse_find(desk->workbench, word->text, runs, NULL) &&
           !sweep_exists(desk->workbench, word->text) && !is_catalogued(desk, command, word->text);
}

bool typing_is_sentence(const Desk *desk, const char *line)
{
    /* Nothing that an audience says may be taken for a command. */
    bool on_stage = talk_is_showing(desk->talk);
    const Command *command = on_stage ? NULL : line_command(line);
    if (!typing_wants_sentences(desk) || *line == '/' || !line[strspn(line, " \t\n")] ||
        takes_sentence(command) || (!on_stage && g_str_has_prefix(line, "dymem.")))
        return false;
    g_autoptr(GArray) words = line_split(line, true);
    for (guint i = 1; command && i < words->len; i++)
        if (is_plain(desk, command, &g_array_index(words, Word, i)))
            return true;
    return !command;
}

static void name_models(Attention *attention, const GPtrArray *runs)
{
    GPtrArray *named = attention->draft_models;
    if (named->len == runs->len &&
        (!runs->len || !memcmp(named->pdata, runs->pdata, runs->len * sizeof(void *))))
        return;
    g_ptr_array_set_size(named, 0);
    g_ptr_array_extend(named, (GPtrArray *)runs, NULL, NULL);
    attention_refresh(attention);
}

void typing_preview(Desk *desk, const char *line, bool is_sentence)
{
    g_autoptr(GPtrArray) runs = g_ptr_array_new();
    const char *order = typing_order(line), *text = is_sentence ? line : NULL, *aspect = NULL;
    g_autoptr(Request) request = !is_sentence && takes_sentence(line_command(order))
                                     ? line_parse(order, desk->workbench, NULL)
                                     : NULL;
    if (request && request->count) {
        bool named = command_has_argument(request->command, ARGUMENT_RUNS) &&
                     browse_find(desk->workbench, request->words[0], runs, NULL);
        g_ptr_array_set_size(runs, named ? MIN(runs->len, MOST_COMPARED) : 0);
        text = request->words[named || request->count > 1];
        if (text && *text == '"' && !strchr(text + 1, '"')) /* its partner is yet to come */
            text++;
        aspect = json_string_value(json_object_get(request->options, "aspect"));
    }
    name_models(desk->attention, runs);
    attention_type(desk->attention, text && *text ? text : NULL, aspect && *aspect ? aspect : NULL);
}
