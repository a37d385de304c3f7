#include "datasets/entity.h"

gunichar entity_decode(const char *at, const char *end, size_t *length)
{
    static const struct {
        const char *name;
        gunichar character;
    } named[] = {{"&amp;", '&'},  {"&lt;", '<'},    {"&gt;", '>'},
                 {"&quot;", '"'}, {"&apos;", '\''}, {"&nbsp;", 0xa0}};
    const char *semicolon = memchr(at, ';', MIN(end - at, (int)strlen("&#1114111;")));
    if (!semicolon)
        return 0;
    *length = semicolon + 1 - at;
    for (size_t i = 0; i < G_N_ELEMENTS(named); i++)
        if (!strncmp(at, named[i].name, *length))
            return named[i].character;
    if (at[1] != '#' || !g_ascii_isalnum(at[2]))
        return 0;
    char *stop;
    gunichar number = at[2] == 'x' ? strtoul(at + 3, &stop, 16) : strtoul(at + 2, &stop, 10);
    return stop == semicolon ? number : 0;
}

void entity_decode_all(GString *out, const char *text)
{
    const char *end = text + strlen(text);
    for (const char *sign; (sign = strchr(text, '&'));) {
        size_t length = 0;
        gunichar character = entity_decode(sign, end, &length);
        bool decoded = character && g_unichar_validate(character);
        g_string_append_len(out, text, sign - text);
        g_string_append_unichar(out, decoded ? character : '&');
        text = sign + (decoded ? length : 1);
    }
    g_string_append_len(out, text, end - text);
}
