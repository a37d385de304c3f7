/* A file or a pipe as it is stored, with a block of read-ahead that a decompressor may consume. */
#pragma once

#include "datasets/progress.h"

#include <stdint.h>
#include <sys/types.h>

enum { FEED_BLOCK_BYTES = 128 << 10 };

typedef struct {
    const char *name; /* for messages */
    Progress *progress;
    int fd;
    off_t size; /* -1 for a pipe or a terminal */
    bool drained;
    uint8_t block[FEED_BLOCK_BYTES], *next; /* `left` bytes from `next` are read but not yet used */
    size_t left;
} Feed;

/* `feed` starts as zeros, and is to be closed even if this fails. "-" is standard input. */
bool feed_open(Feed *feed, const char *path, const char *name, Progress *progress, GError **error);
void feed_close(Feed *feed);

/* Reads a block if none of the last is left. None is left afterwards only at the end. */
bool feed_refill(Feed *feed, GError **error);

/* Takes what has come, waiting for at least one byte. 0 is the end, and -1 an error. */
ssize_t feed_read(Feed *feed, char *buffer, size_t size, GError **error);

/* Copies the rest of a pipe into a file in memory, and goes on from that. */
bool feed_make_seekable(Feed *feed, GError **error);

bool feed_is_live(const Feed *feed);
bool feed_ready(const Feed *feed);
double feed_fraction(const Feed *feed);
