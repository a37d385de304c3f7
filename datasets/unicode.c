#include "datasets/unicode.h"

#include <unicode/uchar.h>
#include <unicode/unorm2.h>
#include <unicode/uscript.h>

enum { ZERO_WIDTH_SPACE = 0x200b, BYTE_ORDER_MARK = 0xfeff };

CharacterKind unicode_kind_of(gunichar character)
{
    uint32_t category = U_GET_GC_MASK(character);
    if (u_isUWhiteSpace(character) || category & U_GC_CC_MASK || character == ZERO_WIDTH_SPACE ||
        character == BYTE_ORDER_MARK)
        return CHARACTER_SPACE;
    if (u_hasBinaryProperty(character, UCHAR_DEFAULT_IGNORABLE_CODE_POINT))
        return CHARACTER_INVISIBLE;
    uint32_t in_words = U_GC_L_MASK | U_GC_M_MASK | U_GC_ND_MASK | U_GC_NL_MASK | U_GC_PC_MASK;
    return category & in_words ? CHARACTER_WORD : CHARACTER_SYMBOL;
}

bool unicode_is_unspaced(const char *at)
{
    if (!(*at & 0x80))
        return false;
    UErrorCode status = U_ZERO_ERROR;
    UScriptCode script = uscript_getScript(g_utf8_get_char(at), &status);
    /* Korean has spaces, but none between a noun and its particle. */
    return uscript_breaksBetweenLetters(script) || script == USCRIPT_HANGUL;
}

bool unicode_is_ascii(Span span)
{
    char bits = 0;
    for (const char *at = span.begin; at < span.end; at++)
        bits |= *at;
    return !(bits & 0x80);
}

Span unicode_trim(Span span)
{
    while (span.begin < span.end && unicode_is_blank(span.begin))
        span.begin = g_utf8_next_char(span.begin);
    while (span.begin < span.end) {
        const char *last = span.end[-1] & 0x80 ? g_utf8_prev_char(span.end) : span.end - 1;
        if (unicode_kind(last) != CHARACTER_SPACE) /* an emoji may end in an invisible selector */
            break;
        span.end = last;
    }
    return span;
}

/* Undoes what a word processor does to punctuation as it is typed. */
static void append_plain(GString *out, gunichar character)
{
    switch (character) {
    case 0x02bc:
    case 0x2018:
    case 0x2019: g_string_append_c(out, '\''); break;
    case 0x201c ... 0x201e: g_string_append_c(out, '"'); break;
    case 0x2010 ... 0x2013:
    case 0x2212: g_string_append_c(out, '-'); break;
    case 0x2014: g_string_append(out, "--"); break;
    default: g_string_append_unichar(out, character);
    }
}

static void fold_with_icu(GString *out, Span span)
{
    enum { MOST_GROWTH = 18 }; /* of one character under NFKC, by the standard's own table */
    UErrorCode status = U_ZERO_ERROR;
    glong length = 0;
    g_autofree UChar *wide = g_utf8_to_utf16(span.begin, span_length(span), NULL, &length, NULL);
    g_autofree UChar *folded = g_new(UChar, length * MOST_GROWTH + 1);
    int32_t count = unorm2_normalize(unorm2_getNFKCCasefoldInstance(&status), wide, length, folded,
                                     length * MOST_GROWTH + 1, &status);
    for (int32_t i = 0; i < count;) {
        UChar32 character;
        U16_NEXT_UNSAFE(folded, i, character);
        append_plain(out, character);
    }
}

void unicode_fold(GString *out, Span span)
{
    size_t start = out->len, length = span_length(span);
    if (G_UNLIKELY(start + length >= out->allocated_len))
        g_string_set_size(out, start + length);
    char *folded = out->str + start;
    unsigned char bits = 0;
    for (size_t i = 0; i < length; i++) {
        unsigned char c = span.begin[i];
        bits |= c;
        folded[i] = c | (c - (unsigned)'A' < 26) << 5;
    }
    out->len = bits & 0x80 ? start : start + length;
    out->str[out->len] = '\0';
    if (bits & 0x80)
        fold_with_icu(out, span);
}

char *unicode_excerpt(const char *bytes)
{
    enum { MOST_BYTES = 200 };
    g_autofree char *valid = g_utf8_make_valid(bytes, -1);
    GString *excerpt = g_string_new(NULL);
    const char *at = valid;
    for (; *at && excerpt->len < MOST_BYTES; at = g_utf8_next_char(at))
        g_string_append_unichar(excerpt,
                                unicode_kind(at) == CHARACTER_SPACE ? ' ' : g_utf8_get_char(at));
    return g_string_free(g_string_append(excerpt, *at ? "..." : ""), false);
}
