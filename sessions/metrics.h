/* A run's curves on disk: after the format line, one JSON line a point, such as
 * {"epoch": 2.5, "train_loss": 0.61}. A file only ever grows, or is replaced whole. */
#pragma once

#include "sessions/run.h"

#include <sys/types.h>

extern const char *const curve_keys[CURVE_COUNT];

typedef struct Metrics Metrics;

/* Starts the file anew, with the whole lines among the first `keep` bytes of the one before. */
Metrics *metrics_create(const char *path, int64_t keep, GError **error);

/* Points are held in memory until a flush succeeds. */
void metrics_add(Metrics *metrics, Curve curve, CurvePoint point);
bool metrics_flush(Metrics *metrics, GError **error);

/* Flushes as far as the disk, and gives the file's size. */
bool metrics_sync(Metrics *metrics, int64_t *size, GError **error);

void metrics_close(Metrics *metrics);

/* How far a reader has come; zero at first. */
typedef struct {
    ino_t file;
    off_t offset;
} Bookmark;

/* Brings the curves up to date with the file's whole lines. A damaged line is an error, but the
 * others are still read. */
bool metrics_read(const char *path, GArray *const curves[CURVE_COUNT], Bookmark *bookmark,
                  GError **error);

/* The bookmark of a reader who has every point. */
Bookmark metrics_end(const char *path);
