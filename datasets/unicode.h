/* What characters are, and when two spellings are one word. ICU answers beyond ASCII. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct {
    const char *begin, *end;
} Span;

static inline Span span_of(const char *text)
{
    return (Span){text, text + strlen(text)};
}

static inline size_t span_length(Span span)
{
    return span.end - span.begin;
}

typedef enum {
    CHARACTER_SYMBOL,
    CHARACTER_WORD,      /* a letter, a digit, a combining mark or an underscore */
    CHARACTER_SPACE,     /* or a control character */
    CHARACTER_INVISIBLE, /* such as a soft hyphen: it continues a word, but never starts one */
} CharacterKind;

CharacterKind unicode_kind_of(gunichar character);

/* The kind of the character at `at`, which is valid UTF-8. */
static inline CharacterKind unicode_kind(const char *at)
{
    unsigned char c = *at;
    if (G_UNLIKELY(c >= 0x80))
        return unicode_kind_of(g_utf8_get_char(at));
    if ((c | 0x20U) - 'a' < 26 || c - (unsigned)'0' < 10 || c == '_')
        return CHARACTER_WORD;
    return c <= ' ' || c == 0x7f ? CHARACTER_SPACE : CHARACTER_SYMBOL;
}

static inline bool unicode_is_blank(const char *at)
{
    return unicode_kind(at) >= CHARACTER_SPACE;
}

/* Whether the character's script is written without spaces, as Chinese and Thai are. */
bool unicode_is_unspaced(const char *at);

bool unicode_is_ascii(Span span);

/* Without the spaces at either end. */
Span unicode_trim(Span span);

/* Appends the form in which words are compared: NFKC, case-folded, with plain quotes and dashes. */
void unicode_fold(GString *out, Span span);

/* Any bytes, made fit to quote in a one-line message: valid, short, and free of controls. */
char *unicode_excerpt(const char *bytes);
