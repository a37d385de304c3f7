#include "sessions/metrics.h"

#include "datasets/partial.h"
#include "sessions/fields.h"
#include "sessions/workspace/files.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

const char *const curve_keys[CURVE_COUNT] = {"train_loss", "dev_loss", "train_f1", "dev_f1"};

struct Metrics {
    Partial file;
    off_t size;
    GString *pending;
};

static GString *lines_kept(const char *path, int64_t keep)
{
    g_autofree char *text = NULL;
    size_t size = 0;
    const char *last = keep > 0 && g_file_get_contents(path, &text, &size, NULL)
                           ? memrchr(text, '\n', MIN(size, (size_t)keep))
                           : NULL;
    return last ? g_string_new_len(text, last + 1 - text) : lines_new();
}

Metrics *metrics_create(const char *path, int64_t keep, GError **error)
{
    g_autoptr(GString) lines = lines_kept(path, keep);
    if (!store_bytes(path, lines->str, lines->len, error))
        return NULL;
    int fd = open(path, O_WRONLY | O_CLOEXEC);
    if (fd < 0) {
        (void)FAIL(error, "cannot write %s: %s", path, g_strerror(errno));
        return NULL;
    }
    Metrics metrics = {{.path = g_strdup(path), .fd = fd}, (off_t)lines->len, g_string_new(NULL)};
    return g_memdup2(&metrics, sizeof metrics);
}

void metrics_add(Metrics *metrics, Curve curve, CurvePoint point)
{
    json_auto_t *line = json_pack("{sf sf}", "epoch", point.epoch, curve_keys[curve], point.value);
    lines_add(metrics->pending, line);
}

bool metrics_flush(Metrics *metrics, GError **error)
{
    GString *pending = metrics->pending;
    if (!partial_write(&metrics->file, metrics->size, pending->str, pending->len, error))
        return false;
    metrics->size += (off_t)pending->len;
    g_string_truncate(pending, 0);
    return true;
}

bool metrics_sync(Metrics *metrics, int64_t *size, GError **error)
{
    if (!metrics_flush(metrics, error))
        return false;
    *size = metrics->size;
    return fsync(metrics->file.fd) == 0 ||
           FAIL(error, "cannot write %s: %s", metrics->file.path, g_strerror(errno));
}

void metrics_close(Metrics *metrics)
{
    close(metrics->file.fd);
    g_string_free(metrics->pending, true);
    g_free(metrics->file.path);
    g_free(metrics);
}

static void add_point(json_t *line, GArray *const curves[CURVE_COUNT])
{
    for (Curve curve = 0; curve < CURVE_COUNT; curve++) {
        json_t *value = json_object_get(line, curve_keys[curve]);
        CurvePoint point = {number_at(line, "epoch"), json_number_value(value)};
        if (json_is_number(value))
            g_array_append_val(curves[curve], point);
    }
}

static bool read_lines(FILE *file, const char *path, GArray *const curves[CURVE_COUNT],
                       Bookmark *bookmark, GError **error)
{
    g_autofree char *text = NULL;
    size_t room = 0;
    bool sound = true;
    for (ssize_t size; (size = getline(&text, &room, file)) > 0 && text[size - 1] == '\n';) {
        json_auto_t *line = json_loadb(text, size, 0, NULL);
        if (bookmark->offset == 0 && line && !check_format(line, path, error))
            return false;
        sound &= line != NULL;
        add_point(line, curves);
        bookmark->offset += size;
    }
    return sound || FAIL(error, "%s is damaged; some of its points are lost", path);
}

bool metrics_read(const char *path, GArray *const curves[CURVE_COUNT], Bookmark *bookmark,
                  GError **error)
{
    FILE *file = fopen(path, "re");
    if (!file)
        return errno == ENOENT || FAIL(error, "cannot read %s: %s", path, g_strerror(errno));
    struct stat status = {0};
    (void)fstat(fileno(file), &status);
    if (status.st_ino != bookmark->file || status.st_size < bookmark->offset) {
        *bookmark = (Bookmark){status.st_ino, 0};
        for (Curve curve = 0; curve < CURVE_COUNT; curve++)
            g_array_set_size(curves[curve], 0);
    }
    (void)fseeko(file, bookmark->offset, SEEK_SET);
    bool sound = read_lines(file, path, curves, bookmark, error);
    (void)fclose(file);
    return sound;
}

Bookmark metrics_end(const char *path)
{
    struct stat status = {0};
    (void)stat(path, &status);
    return (Bookmark){status.st_ino, status.st_size};
}
