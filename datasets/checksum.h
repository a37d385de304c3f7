/* A fast hash of content, XXH3 with 128 bits. It detects change and damage, not forgery. */
#pragma once

#include <glib.h>

enum { CHECKSUM_DIGITS = 32 };

typedef struct XXH3_state_s Checksum;

Checksum *checksum_new(void);
void checksum_free(Checksum *checksum);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Checksum, checksum_free)

void checksum_add(Checksum *checksum, const void *bytes, size_t size);

/* The hash of all that has been added, in hexadecimal. */
char *checksum_text(const Checksum *checksum);
