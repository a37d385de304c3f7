#include "tui/prompt.h"

#include "scripting/complete.h"
#include "scripting/typing.h"

#include <stdio.h>
#include <stdlib.h>

#include <readline/history.h>
#include <readline/readline.h>

enum { HISTORY_LINES = 2000, ABORT = CTRL('G') };

static struct {
    Workbench *workbench;
    LineHandler *handler;
    void *data;
    char *history;
    FILE *nowhere;
    const char *unread, *end; /* of the key being fed */
    Completion completion;
} prompt;

/* Readline must never block: a command that wants a key that is not there is aborted. */
static int next_byte(G_GNUC_UNUSED FILE *stream)
{
    return prompt.unread < prompt.end ? (unsigned char)*prompt.unread++ : ABORT;
}

static int has_bytes(void)
{
    return prompt.unread < prompt.end;
}

static void draw_nothing(void) {}

/* Each line is appended as it is entered, so neither a crash nor a second workbench loses any. */
static void remember(const char *line)
{
    const HIST_ENTRY *last = history_get(history_base + history_length - 1);
    if (!line[strspn(line, " ")] || (last && g_str_equal(last->line, line)))
        return;
    add_history(line);
    if (append_history(1, prompt.history))
        write_history(prompt.history);
}

static void accept_text(char *text)
{
    if (!text) {
        prompt.handler(NULL, prompt.data);
        return;
    }
    for (char *rest = text, *line; (line = strsep(&rest, "\n"));) {
        remember(line);
        if (*line || line == text)
            prompt.handler(line, prompt.data);
    }
    free(text);
}

static int complete(G_GNUC_UNUSED int count, G_GNUC_UNUSED int key)
{
    g_autofree char *line = g_strndup(rl_line_buffer, rl_point);
    completion_clear(&prompt.completion);
    prompt.completion = complete_line(typing_order(line), prompt.workbench);
    prompt.completion.from += typing_order(line) - line;
    if (!prompt.completion.replacement)
        return 0;
    rl_begin_undo_group();
    rl_delete_text(prompt.completion.from, rl_point);
    rl_point = prompt.completion.from;
    rl_insert_text(prompt.completion.replacement);
    rl_end_undo_group();
    return 0;
}

/* Readline binds the editing keys from termcap, which it skips when it does not do the drawing. */
static void bind_keys(void)
{
    static const struct {
        const char *sequence;
        rl_command_func_t *function;
    } keys[] = {
        {"\\e[3~", rl_delete},
        {"\\e[1~", rl_beg_of_line},
        {"\\e[7~", rl_beg_of_line},
        {"\\e[4~", rl_end_of_line},
        {"\\e[8~", rl_end_of_line},
        {"\\e[1;5C", rl_forward_word},
        {"\\e[1;5D", rl_backward_word},
        {"\\t", complete},
        {"\\e?", complete},
        {"\\e=", complete},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++)
        rl_bind_keyseq(keys[i].sequence, keys[i].function);
    rl_variable_bind("convert-meta", "off");
    rl_variable_bind("input-meta", "on");
    rl_variable_bind("bell-style", "none");
    rl_variable_bind("blink-matching-paren", "off");
}

void prompt_open(Workbench *workbench, LineHandler *handler, void *data)
{
    prompt.workbench = workbench;
    prompt.handler = handler;
    prompt.data = data;
    prompt.history = g_build_filename(workbench_folder(workbench), "history", NULL);
    rl_readline_name = "dymem";
    rl_instream = rl_outstream = prompt.nowhere = fopen("/dev/null", "r+e");
    rl_catch_signals = rl_catch_sigwinch = rl_change_environment = 0;
    rl_prep_term_function = NULL;
    rl_deprep_term_function = NULL;
    rl_getc_function = next_byte;
    rl_input_available_hook = has_bytes;
    rl_redisplay_function = draw_nothing;
    history_truncate_file(prompt.history, HISTORY_LINES);
    read_history(prompt.history);
    rl_callback_handler_install("", accept_text);
    bind_keys();
}

void prompt_close(void)
{
    rl_callback_handler_remove();
    rl_clear_history();
    completion_clear(&prompt.completion);
    g_clear_pointer(&prompt.history, g_free);
    g_clear_pointer(&prompt.nowhere, fclose);
}

static bool is_searching(void)
{
    return RL_ISSTATE(RL_STATE_ISEARCH | RL_STATE_NSEARCH);
}

void prompt_type(const char *bytes, size_t count)
{
    /* Readline would insert the tail of a sequence that it does not know. */
    if (count > 2 && *bytes == '\033' && !rl_function_of_keyseq_len(bytes, count, NULL, NULL))
        return;
    if (!g_utf8_validate(bytes, count, NULL) && *bytes) {
        bytes = "\uFFFD";
        count = strlen(bytes);
    }
    completion_clear(&prompt.completion);
    prompt.unread = bytes;
    prompt.end = bytes + count;
    while (has_bytes())
        rl_callback_read_char();
}

void prompt_paste(const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    g_autoptr(GString) lines = g_string_new(valid);
    g_string_replace(lines, "\r\n", "\n", 0);
    g_strdelimit(lines->str, "\r", '\n');
    completion_clear(&prompt.completion);
    if (is_searching())
        prompt_type(lines->str, strcspn(lines->str, "\n\t\033"));
    else
        rl_insert_text(lines->str);
}

void prompt_replace(const char *text)
{
    prompt_cancel();
    rl_insert_text(text);
}

bool prompt_cancel(void)
{
    bool had_any = rl_end || is_searching();
    if (is_searching())
        prompt_type(&(char){ABORT}, 1);
    rl_callback_sigcleanup();
    rl_free_line_state();
    rl_replace_line("", true);
    rl_callback_handler_install("", accept_text);
    completion_clear(&prompt.completion);
    return had_any;
}

bool prompt_wants_escape(void)
{
    return is_searching() || rl_editing_mode == 0;
}

PromptState prompt_state(void)
{
    const GPtrArray *choices = prompt.completion.choices;
    return (PromptState){rl_display_prompt && *rl_display_prompt ? rl_display_prompt : NULL,
                         rl_line_buffer, rl_point, choices && choices->len > 1 ? choices : NULL};
}
