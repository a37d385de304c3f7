/* A clicker is a keyboard that sends PgUp and PgDn or arrows, and from its other buttons F5, Esc,
 * Tab, b or a full stop. So on stage a key does nothing unless it is known to be wanted. */
#include "tui/stage.h"

#include "scripting/keys.h"
#include "scripting/talk/talk.h"

typedef struct {
    Stage *stage;
    Scene *scene;
    Talk *talk;
    const char *key; /* its name, or else its bytes */
    const GString *bytes;
    bool typing;
} Press;

static bool is(const Press *press, const char *key)
{
    return g_str_equal(press->key, key);
}

static bool is_backspace(const Press *press)
{
    return is(press, "\177") || is(press, "\b");
}

/* What was half typed belongs to the place that is being left. */
static void move(const Press *press, const char *line)
{
    prompt_cancel();
    console_press(press->scene->console, line);
}

static void interrupt(const Press *press)
{
    Console *console = press->scene->console;
    if (prompt_cancel())
        return;
    if (console_is_busy(console) || console_wants_more(console))
        console_interrupt(console);
    else if (exhibit_has_strayed(&press->talk->exhibit))
        exhibit_restore(&press->talk->exhibit);
    else
        press->stage->hint = STAGE_WAYS_ON;
}

static void press_in_still(const Press *press)
{
    if (is(press, " ") || is(press, "Enter"))
        move(press, "scene next");
    else if (is_backspace(press))
        move(press, "scene previous");
    else if (is(press, "b") || is(press, "B"))
        move(press, "scene blank");
    else if (is(press, "?") || is(press, "F1") || is(press, "q"))
        press->stage->hint = STAGE_WAYS_ON;
}

static void press_in_attention(const Press *press)
{
    const char *line = keys_find(keys_of_view(VIEW_ATTENTION), press->key, press->typing);
    if (line)
        console_press(press->scene->console, line);
    else if (!is(press, "\t"))
        prompt_type(press->bytes->str, press->bytes->len);
}

static void press_in_prompt(const Press *press)
{
    const char *offer = talk_offer(press->talk);
    bool takes_offer = offer && !press->typing && !console_wants_more(press->scene->console) &&
                       (is(press, "Enter") || is(press, "\t"));
    if (takes_offer) {
        prompt_paste(offer);
        talk_take_offer(press->talk);
    }
    if (!takes_offer || is(press, "Enter"))
        prompt_type(press->bytes->str, press->bytes->len);
}

/* A b that starts a line waits for a letter to follow it, and a second b takes it back. True if
 * this key is used up. */
static bool hold_b(Press *press, bool held)
{
    bool is_b = is(press, "b") && !press->typing;
    if (!held || is_b) {
        press->stage->holds_b = is_b && !held;
        return is_b;
    }
    if (keys_find(talk_keys, press->key, false))
        return false;
    if (!g_ascii_iscntrl(*press->bytes->str)) {
        prompt_type("b", 1);
        press->typing = true;
        return false;
    }
    press->stage->holds_b = !is_backspace(press) && !is(press, "Ctrl-C") && !is(press, "\025");
    return true;
}

static void press_on_stage(Press *press, bool held_b)
{
    SlideKind kind = talk_slide(press->talk)->kind;
    if ((slide_takes_typing(talk_slide(press->talk)) && hold_b(press, held_b)) ||
        is(press, "Ctrl-Z") || (is(press, "Esc") && !prompt_wants_escape()))
        return;
    const char *line = keys_find(talk_keys, press->key, press->typing);
    if (line)
        move(press, line);
    else if (is(press, "Ctrl-C"))
        interrupt(press);
    else if (is(press, "Ctrl-D") && !press->typing)
        press->stage->hint = STAGE_WAYS_ON;
    else if (kind == SLIDE_ATTENTION)
        press_in_attention(press);
    else if (kind == SLIDE_PROMPT)
        press_in_prompt(press);
    else
        press_in_still(press);
}

static bool take_key(Press *press)
{
    Stage *stage = press->stage;
    bool ending = stage->ending, held_b = stage->holds_b;
    *stage = (Stage){stage->takes, stage->log_from, log_length(press->scene->log), .keyed = true};
    if (is(press, "Ctrl-L"))
        return false;
    if (is(press, "Ctrl-Q")) {
        stage->ending = !ending;
        if (ending)
            move(press, "scene end");
        else if (press->talk->away)
            log_say(press->scene->log, INK_MUTED, STAGE_ENDING);
    } else if (press->talk->away) {
        if (!is(press, "Ctrl-T") && (!is(press, "Ctrl-D") || press->typing))
            return false;
        move(press, "scene");
    } else if (press->talk->blank) {
        move(press, "scene blank");
    } else {
        press_on_stage(press, held_b);
    }
    return true;
}

bool stage_take(Stage *stage, Scene *scene, const Event *event)
{
    Talk *talk = scene->desk->talk;
    if (!talk || event->kind == EVENT_BACKGROUND || event->kind == EVENT_MOUSE)
        return false;
    if (event->kind == EVENT_PASTE)
        return !talk->away && !slide_takes_typing(talk_slide(talk));
    PromptState prompt = prompt_state();
    return take_key(&(Press){stage, scene, talk, event->name ?: event->bytes->str, event->bytes,
                             *prompt.line || prompt.label});
}
