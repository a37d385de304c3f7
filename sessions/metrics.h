/* A run's curves on disk: after the format line, one JSON line a point, such as
 * {"epoch": 2.5, "train_loss": 0.61}. */
#pragma once

#include "sessions/run.h"

typedef struct Metrics Metrics;

Metrics *metrics_create(const char *path, GError **error);

/* Points are held in memory until the next flush. */
void metrics_add(Metrics *metrics, Curve curve, CurvePoint point);
bool metrics_flush(Metrics *metrics, GError **error);
void metrics_close(Metrics *metrics);

/* Replaces each curve's points with those that the file has whole. */
void metrics_read(const char *path, GArray *const curves[CURVE_COUNT]);
