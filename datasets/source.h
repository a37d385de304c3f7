/* The bytes of a file or of standard input, unpacked if their content says they are compressed:
 * gzip, bzip2, xz, zstd, or one file of a zip. */
#pragma once

#include "datasets/progress.h"

#include <sys/types.h>

typedef struct Source Source;

/* `path` is a file, "-", or "ARCHIVE.zip:MEMBER" for a zip that holds several files.
 * Cancelling `progress`, which may be NULL, ends any wait for a pipe. */
Source *source_open(const char *path, Progress *progress, GError **error);
void source_free(Source *source);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Source, source_free)

/* The file on disk that `path` names: itself, or the archive of ARCHIVE.zip:MEMBER. */
char *source_file(const char *path);

/* What messages call it. */
const char *source_name(const Source *source);

/* Reads what has come, waiting for at least one byte. 0 is the end, and -1 an error. */
ssize_t source_read(Source *source, char *buffer, size_t size, GError **error);

/* Damage to a compressed file garbles its content long before the checksum at its end shows why.
 * After any fault in the content, this reads on, and if it finds damage makes that the error. */
void source_explain(Source *source, GError **error);

/* Whether it is a pipe or a terminal, where reading ahead may wait for ever. */
bool source_is_live(const Source *source);

/* Whether source_read() is sure not to wait. */
bool source_ready(const Source *source);

/* How much of the file has been read, or -1 when its size is not known. */
double source_fraction(const Source *source);

/* A workbook is a zip of parts, and has no bytes until source_select() picks one. */
bool source_is_workbook(const Source *source);
const char *source_sheet(const Source *source); /* from BOOK.xlsx:SHEET, or NULL */
bool source_select(Source *source, const char *member, GError **error);
