/* What the fuzzers share. Each NAME_fuzz.c is a program, which starts from seeds/NAME/. */
#pragma once

#include "datasets/reader.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* A file in memory, which the parsers open by its path. */
typedef struct {
    int fd;
    char path[32];
} MemoryFile;

MemoryFile memory_file(const void *bytes, size_t size);
void memory_file_close(MemoryFile *file);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(MemoryFile, memory_file_close)

/* Aborts unless the example is what example.h promises, and splits into sound tokens. */
void check_example(const Example *example);

/* Aborts unless there is no error, or it is one line of UTF-8. */
void check_error(const GError *error);

/* Reads the file in both modes, with options drawn from `choice`, and checks all that comes out. */
void check_reading(const char *path, size_t choice);
