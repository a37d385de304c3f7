#include "tui/input.h"

#include <stdio.h>
#include <stdlib.h>

#define PASTE_START "\033[200~"
#define PASTE_END "\033[201~"
#define MOUSE "\033[<"
#define BACKGROUND "\033]11;"

/* As xterm, rxvt and the Linux console send them. */
static const struct {
    const char *name, *sequences[3];
} keys[] = {
    {"F1", {"\033OP", "\033[11~", "\033[[A"}},
    {"F2", {"\033OQ", "\033[12~", "\033[[B"}},
    {"F3", {"\033OR", "\033[13~", "\033[[C"}},
    {"F4", {"\033OS", "\033[14~", "\033[[D"}},
    {"F5", {"\033[15~", "\033[[E"}},
    {"F6", {"\033[17~"}},
    {"F7", {"\033[18~"}},
    {"F8", {"\033[19~"}},
    {"F9", {"\033[20~"}},
    {"F10", {"\033[21~"}},
    {"F11", {"\033[23~"}},
    {"F12", {"\033[24~"}},
    {"Up", {"\033[A", "\033OA"}},
    {"Down", {"\033[B", "\033OB"}},
    {"Right", {"\033[C", "\033OC"}},
    {"Left", {"\033[D", "\033OD"}},
    {"Enter", {"\r", "\n"}},
    {"Shift-Up", {"\033[1;2A", "\033[a"}},
    {"Shift-Down", {"\033[1;2B", "\033[b"}},
    {"Shift-Right", {"\033[1;2C", "\033[c"}},
    {"Shift-Left", {"\033[1;2D", "\033[d"}},
    {"PgUp", {"\033[5~"}},
    {"PgDn", {"\033[6~"}},
    {"Shift-Tab", {"\033[Z"}},
    {"Esc", {"\033"}},
    {"Home", {"\033[H", "\033OH", "\033[1~"}},
    {"End", {"\033[F", "\033OF", "\033[4~"}},
};

static const char *key_name(const char *bytes)
{
    if (bytes[0] == '\033' && g_ascii_isgraph(bytes[1]) && !bytes[2])
        return g_intern_string((char[]){'A', 'l', 't', '-', bytes[1], 0});
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++)
        for (size_t j = 0; j < G_N_ELEMENTS(keys[i].sequences); j++)
            if (!g_strcmp0(keys[i].sequences[j], bytes))
                return keys[i].name;
    if (bytes[0] >= 1 && bytes[0] <= 26 && bytes[0] != '\t' && !bytes[1])
        return g_intern_string((char[]){'C', 't', 'r', 'l', '-', (char)('@' + bytes[0]), 0});
    return NULL;
}

/* These give the length of what starts `pending`, or 0 if it has not all come. */

static size_t through(const GString *pending, const char *end)
{
    const char *found = memmem(pending->str, pending->len, end, strlen(end));
    return found ? found - pending->str + strlen(end) : 0;
}

static size_t character_length(const char *bytes, size_t count)
{
    if ((unsigned char)*bytes < 0x80)
        return 1;
    gunichar character = g_utf8_get_char_validated(bytes, count);
    if (character == (gunichar)-2)
        return 0;
    return character == (gunichar)-1 ? 1 : g_utf8_next_char(bytes) - bytes;
}

static size_t escape_length(const GString *pending)
{
    const char *bytes = pending->str;
    if (g_str_has_prefix(bytes, PASTE_START))
        return through(pending, PASTE_END);
    if (bytes[1] == ']') {
        size_t bell = through(pending, "\a"), terminator = through(pending, "\033\\");
        return bell && (!terminator || bell < terminator) ? bell : terminator;
    }
    if (bytes[1] == '\033')
        return 1;
    size_t last = bytes[1] == 'O' || bytes[1] == '[' ? 2 : 1;
    if (bytes[1] == '[')
        last += bytes[2] == '[' ? 1 : strspn(bytes + 2, "0123456789:;<=>?");
    if (last >= pending->len)
        return 0;
    size_t length = character_length(bytes + last, pending->len - last);
    return length ? last + length : 0;
}

/* In xterm's SGR form, where a release ends in 'm'. */
static void read_mouse(Event *event)
{
    char *at = event->bytes->str + strlen(MOUSE);
    long numbers[3] = {0};
    for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++, at += *at == ';')
        numbers[i] = strtol(at, &at, 10);
    static const Gesture gestures[] = {[0] = GESTURE_CLICK,
                                       [2] = GESTURE_RIGHT_CLICK,
                                       [32] = GESTURE_DRAG,
                                       [64] = GESTURE_UP,
                                       [65] = GESTURE_DOWN};
    event->kind = EVENT_MOUSE;
    if (*at == 'M' && (size_t)numbers[0] < G_N_ELEMENTS(gestures))
        event->gesture = gestures[numbers[0]];
    event->x = CLAMP(numbers[1], 0, G_MAXINT) - 1;
    event->y = CLAMP(numbers[2], 0, G_MAXINT) - 1;
}

static void classify(Event *event)
{
    GString *bytes = event->bytes;
    unsigned red, green, blue;
    if (g_str_has_prefix(bytes->str, PASTE_START)) {
        event->kind = EVENT_PASTE;
        g_string_erase(bytes, 0, strlen(PASTE_START));
        if (through(bytes, PASTE_END))
            g_string_truncate(bytes, bytes->len - strlen(PASTE_END));
    } else if (sscanf(bytes->str, BACKGROUND "rgb:%1x%*[^/]/%1x%*[^/]/%1x", &red, &green, &blue) ==
               3) {
        event->kind = EVENT_BACKGROUND;
        event->light = 3 * red + 6 * green + blue >= 80;
    } else if (g_str_has_prefix(bytes->str, MOUSE)) {
        read_mouse(event);
    } else {
        event->name = key_name(bytes->str);
    }
}

bool input_take(GString *pending, bool overdue, Event *event)
{
    if (!pending->len)
        return false;
    size_t length = *pending->str == '\033' ? escape_length(pending)
                                            : character_length(pending->str, pending->len);
    if (!length && !overdue)
        return false;
    length = length ?: pending->len;
    *event = (Event){EVENT_KEY, .bytes = g_string_append_len(g_string_truncate(event->bytes, 0),
                                                             pending->str, length)};
    g_string_erase(pending, 0, length);
    classify(event);
    return true;
}

int input_patience(const GString *pending)
{
    return g_str_has_prefix(pending->str, PASTE_START) || g_str_has_prefix(pending->str, BACKGROUND)
               ? 2000
               : 50;
}
