#include "sessions/metrics.h"

#include "sessions/workspace.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

static const char *const curve_keys[CURVE_COUNT] = {"train_loss", "dev_loss", "train_f1", "dev_f1"};

struct Metrics {
    char *path;
    FILE *file;
    GString *pending;
};

Metrics *metrics_create(const char *path, GError **error)
{
    FILE *file = fopen(path, "we");
    if (file)
        return g_memdup2(&(Metrics){g_strdup(path), file, lines_new()}, sizeof(Metrics));
    (void)FAIL(error, "cannot write %s: %s", path, g_strerror(errno));
    return NULL;
}

void metrics_add(Metrics *metrics, Curve curve, CurvePoint point)
{
    json_auto_t *line = json_pack("{sf sf}", "epoch", point.epoch, curve_keys[curve], point.value);
    lines_add(metrics->pending, line);
}

bool metrics_flush(Metrics *metrics, GError **error)
{
    bool written = fputs(metrics->pending->str, metrics->file) != EOF && fflush(metrics->file) == 0;
    g_string_truncate(metrics->pending, 0);
    return written || FAIL(error, "cannot write %s: %s", metrics->path, g_strerror(errno));
}

void metrics_close(Metrics *metrics)
{
    (void)fclose(metrics->file);
    g_string_free(metrics->pending, true);
    g_free(metrics->path);
    g_free(metrics);
}

void metrics_read(const char *path, GArray *const curves[CURVE_COUNT])
{
    for (Curve curve = 0; curve < CURVE_COUNT; curve++)
        g_array_set_size(curves[curve], 0);
    g_autofree char *text = NULL;
    g_file_get_contents(path, &text, NULL, NULL);
    for (const char *line = text, *end; line && (end = strchr(line, '\n')); line = end + 1) {
        json_auto_t *object = json_loadb(line, end - line, 0, NULL);
        for (Curve curve = 0; curve < CURVE_COUNT; curve++) {
            CurvePoint point;
            if (json_unpack(object, "{sF sF}", "epoch", &point.epoch, curve_keys[curve],
                            &point.value) == 0)
                g_array_append_val(curves[curve], point);
        }
    }
}
