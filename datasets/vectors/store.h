/* The store of imported vectors: the file ID.vectors, where ID is the hash of the unpacked source.
 *
 * Version 1, in the machine's byte order (another order fails the version check):
 *
 *     header   a StoreHeader, padded with zeros to STORE_ROWS_AT
 *     rows     count × row_padded(dim) floats
 *     slots    slot_count uint32: a hash table by XXH3-64 with linear probing; a row + 1, or 0
 *     starts   count uint32: where each row's word starts in `words`
 *     words    word_bytes bytes: the folded words, each ending in NUL
 *
 * Checking gigabytes at every opening would cost seconds. So the importer sets the file's time of
 * modification to `sealed`, a moment already past. While the two agree nothing has written to the
 * file, and only the header is checked. When they do not, the body is checked too, and if it is
 * sound (it was only copied) the file is sealed again. Look-ups stay in bounds whatever it holds.
 */
#pragma once

#include "datasets/checksum.h"
#include "datasets/vectors.h"

#define STORE_MAGIC "dymemvec"

enum { STORE_VERSION = 1, STORE_ROWS_AT = 4096 };

typedef struct {
    char magic[8];
    uint32_t version;
    uint32_t dim, count;
    uint32_t slot_count; /* a power of two, above `count` */
    uint64_t word_bytes;
    int64_t missing; /* words that the source announced and did not hold */
    int64_t sealed;  /* seconds since 1970 */
    char body_checksum[CHECKSUM_DIGITS];
    uint64_t header_checksum; /* XXH3-64 of the fields above */
} StoreHeader;

/* The last three sections, in the file or while they are being built. */
typedef struct {
    const uint32_t *slots, *starts;
    const char *words;
    uint32_t slot_count, count;
    uint64_t word_bytes;
} WordIndex;

/* The slot that holds `word`, or the empty one where it would go; -1 in a damaged index. */
int64_t store_probe(const WordIndex *index, const char *word);

char *store_path(const char *folder, const char *id);
uint64_t store_header_checksum(const StoreHeader *header);

/* The checksum of all that follows the header, or NULL with errno set. */
char *store_body_checksum(int fd);

void store_seal(int fd, const StoreHeader *header);
