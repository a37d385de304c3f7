#include "datasets/checksum.h"

#include <inttypes.h>
#include <xxhash.h>

Checksum *checksum_new(void)
{
    Checksum *checksum = XXH3_createState();
    XXH3_128bits_reset(checksum);
    return checksum;
}

void checksum_free(Checksum *checksum)
{
    XXH3_freeState(checksum);
}

void checksum_add(Checksum *checksum, const void *bytes, size_t size)
{
    XXH3_128bits_update(checksum, bytes, size);
}

char *checksum_text(const Checksum *checksum)
{
    XXH128_hash_t hash = XXH3_128bits_digest(checksum);
    return g_strdup_printf("%016" PRIx64 "%016" PRIx64, hash.high64, hash.low64);
}
