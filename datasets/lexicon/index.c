/* A lexicon in memory and in a saved model. It keeps a hash of each n-gram rather than its words,
 * so that loading is one pass over a sorted array. An n-gram is mistaken for another about once in
 * 2⁵⁶ / count look-ups.
 *
 * Version 1, little-endian:
 *
 *     magic     the 8 bytes "dymemlex"
 *     version   uint32
 *     count     uint32
 *     entries   count uint64, in rising order of their keys, no key twice
 *
 * An entry, from its highest bit down; the first two fields are its key:
 *
 *     56 bits   the top of h(n), where h(0) = 0, and h(i) is XXH3-64 of the i-th folded
 *               word's UTF-8 with the seed h(i - 1)
 *     2 bits    n - 1
 *     3 bits    Prior.bin
 *     3 bits    Prior.manual
 */
#include "datasets/lexicon/index.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#define MAGIC "dymemlex"

enum {
    VERSION = 1,
    FIELD_BITS = 3,
    FIELD_MASK = (1 << FIELD_BITS) - 1,
    PRIOR_BITS = 2 * FIELD_BITS,
    PRIOR_MASK = (1 << PRIOR_BITS) - 1,
    LOW_MASK = 0xff, /* all but the hash */
    WINDOW = 4, /* entries compared at once: nearly always a whole bucket, so no branch misses */
};

typedef struct {
    char magic[8];
    uint32_t version, count;
} Header;

struct Lexicon {
    GBytes *bytes;
    uint32_t count;
    uint64_t *entries; /* then WINDOW that are above every key */
    uint32_t *starts;  /* for each value of `key >> shift`, its first entry */
    int shift;
    Skipped skipped;
};

static uint64_t key_of(uint64_t hash, int length)
{
    return (hash & ~(uint64_t)LOW_MASK) | (uint64_t)(length - 1) << PRIOR_BITS;
}

static int length_of(uint64_t entry)
{
    return ((entry & LOW_MASK) >> PRIOR_BITS) + 1;
}

static Prior prior_of(uint64_t entry)
{
    return (Prior){entry >> FIELD_BITS & FIELD_MASK, entry & FIELD_MASK};
}

uint64_t index_entry(uint64_t key, Prior prior)
{
    return key | prior.bin << FIELD_BITS | prior.manual;
}

uint64_t index_key(const Tokens *tokens)
{
    uint64_t hash = 0;
    for (guint i = 0; i < tokens->list->len; i++)
        hash = XXH3_64bits_withSeed(tokens_word(tokens, i), strlen(tokens_word(tokens, i)), hash);
    return key_of(hash, tokens->list->len);
}

static Prior find(const Lexicon *lexicon, uint64_t key)
{
    const uint64_t *window = lexicon->entries + lexicon->starts[key >> lexicon->shift];
    while (G_UNLIKELY(window[WINDOW - 1] < key))
        window += WINDOW;
    int below = 0;
    for (int i = 0; i < WINDOW - 1; i++)
        below += window[i] < key;
    uint64_t difference = window[below] ^ key;
    return prior_of(difference & -(uint64_t)(difference <= PRIOR_MASK));
}

void lexicon_match(const Lexicon *lexicon, const Tokens *tokens, Priors *priors)
{
    uint64_t hashes[LONGEST_NGRAM + 1] = {0}; /* of the last n words */
    for (guint token = 0; token < tokens->list->len; token++) {
        const char *word = tokens_word(tokens, token);
        size_t size = strlen(word);
        for (guint n = LONGEST_NGRAM; n > 0; n--) {
            hashes[n] = XXH3_64bits_withSeed(word, size, hashes[n - 1]);
            priors[token][n - 1] =
                n <= token + 1 ? find(lexicon, key_of(hashes[n], n)) : (Prior){0};
        }
    }
}

static bool read_entries(Lexicon *lexicon, const char *bytes)
{
    uint64_t *entries = lexicon->entries = g_new(uint64_t, (size_t)lexicon->count + WINDOW);
    memcpy(entries, bytes, lexicon->count * sizeof *entries);
    memset(entries + lexicon->count, 0xff, WINDOW * sizeof *entries);
    for (uint32_t i = 0; i < lexicon->count; i++) {
        Prior prior = prior_of(entries[i] = GUINT64_FROM_LE(entries[i]));
        if (prior.bin > PMI_BINS || prior.manual > MANUAL_SCORES ||
            length_of(entries[i]) > LONGEST_NGRAM ||
            (i && entries[i - 1] >> PRIOR_BITS >= entries[i] >> PRIOR_BITS))
            return false;
    }
    return true;
}

/* Hashes spread evenly, so with as many buckets as entries most hold one or none. */
static void find_starts(Lexicon *lexicon)
{
    int bits = g_bit_storage(lexicon->count | 1);
    size_t buckets = (size_t)1 << bits;
    lexicon->shift = 64 - bits;
    lexicon->starts = g_new0(uint32_t, buckets + 1);
    for (uint32_t i = 0; i < lexicon->count; i++)
        lexicon->starts[(lexicon->entries[i] >> lexicon->shift) + 1]++;
    for (size_t bucket = 0; bucket < buckets; bucket++)
        lexicon->starts[bucket + 1] += lexicon->starts[bucket];
}

Lexicon *lexicon_restore(GBytes *bytes, GError **error)
{
    size_t size;
    const char *data = g_bytes_get_data(bytes, &size);
    Header header = {0};
    if (size >= sizeof header)
        memcpy(&header, data, sizeof header);
    bool ours = !memcmp(header.magic, MAGIC, sizeof header.magic);
    if (ours && GUINT32_FROM_LE(header.version) != VERSION) {
        (void)FAIL(error, "the model's lexicon is of version %u, and this dymem reads version %d",
                   GUINT32_FROM_LE(header.version), VERSION);
        return NULL;
    }
    g_autoptr(Lexicon) lexicon = g_new(Lexicon, 1);
    *lexicon = (Lexicon){.bytes = g_bytes_ref(bytes), .count = GUINT32_FROM_LE(header.count)};
    if (!ours || size - sizeof header != (uint64_t)lexicon->count * sizeof(uint64_t) ||
        !read_entries(lexicon, data + sizeof header)) {
        (void)FAIL(error, "the model's lexicon is damaged");
        return NULL;
    }
    find_starts(lexicon);
    return g_steal_pointer(&lexicon);
}

Lexicon *index_build(const GArray *entries, Skipped skipped)
{
    size_t size = sizeof(Header) + entries->len * sizeof(uint64_t);
    Header *header = g_malloc(size);
    *header = (Header){MAGIC, GUINT32_TO_LE(VERSION), GUINT32_TO_LE(entries->len)};
    uint64_t *saved = (uint64_t *)(header + 1);
    for (guint i = 0; i < entries->len; i++)
        saved[i] = GUINT64_TO_LE(g_array_index(entries, uint64_t, i));
    g_autoptr(GBytes) bytes = g_bytes_new_take(header, size);
    Lexicon *lexicon = lexicon_restore(bytes, NULL);
    lexicon->skipped = skipped;
    return lexicon;
}

GBytes *lexicon_bytes(const Lexicon *lexicon)
{
    return lexicon->bytes;
}

json_t *lexicon_facts(const Lexicon *lexicon)
{
    json_int_t lengths[LONGEST_NGRAM] = {0}, automatic = 0, manual = 0;
    for (uint32_t i = 0; i < lexicon->count; i++) {
        lengths[length_of(lexicon->entries[i]) - 1]++;
        automatic += prior_of(lexicon->entries[i]).bin > 0;
        manual += prior_of(lexicon->entries[i]).manual > 0;
    }
    const Skipped *skipped = &lexicon->skipped;
    return json_pack("{sI sI sI sI sI s{sI sI sI}}", "unigrams", lengths[0], "bigrams", lengths[1],
                     "trigrams", lengths[2], "automatic", automatic, "manual", manual, "skipped",
                     "too rare", (json_int_t)skipped->rare, "too long",
                     (json_int_t)skipped->too_long, "empty", (json_int_t)skipped->empty);
}

void lexicon_free(Lexicon *lexicon)
{
    if (!lexicon)
        return;
    g_bytes_unref(lexicon->bytes);
    g_free(lexicon->entries);
    g_free(lexicon->starts);
    g_free(lexicon);
}
