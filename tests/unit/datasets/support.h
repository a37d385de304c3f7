/* Scratch files, and what the readers make of them, as strings that a test can compare. */
#pragma once

#include "datasets/dataset.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

/* A test whose state is the path of an empty folder, which is also its working directory. */
#define SCRATCH_TEST(test) cmocka_unit_test_setup_teardown(test, scratch_enter, scratch_leave)
int scratch_enter(void **state);
int scratch_leave(void **state);

/* Gives `path` back. */
const char *scratch_write(const char *path, const char *text);
const char *scratch_write_bytes(const char *path, const void *bytes, size_t size);

/* `filter` is libarchive's name for a compression, such as "gzip". */
const char *scratch_compress(const char *path, const char *filter, const char *text);

/* `members` has a name, then a content, and so on up to NULL. */
const char *scratch_zip(const char *path, const char *const *members);

void scratch_flip_bit(const char *path, long offset);
int scratch_count(const char *folder, const char *suffix);

/* "a [term] in place", "a text <category>" or "a text". */
void describe_example(GString *out, const Example *example);

/* "TASK; EXAMPLE = LABEL; ...", then what was skipped; or "error: MESSAGE". */
char *describe_dataset(const char *path, ReadOptions options);

/* Of an unlabelled reading: "ROW EXAMPLE !PROBLEM column=cell; ...", ending in any error. */
char *describe_records(const char *path, ReadOptions options);

typedef struct {
    const char *content, *expected;
    ReadOptions options;
} Case;

/* Saves each content as "file" and describes it. An expected "..." at the end matches any rest. */
void check_cases(char *(*describe)(const char *, ReadOptions), const Case *cases, size_t count);
#define CHECK_CASES(describe, cases) check_cases(describe, cases, G_N_ELEMENTS(cases))

/* Takes `actual`, and compares as check_cases() does. */
void assert_described(char *actual, const char *expected);
void assert_error_says(GError **error, const char *part);

/* Up to `most` pieces of awkward text: quotes, separators, scripts, emoji, odd spaces. */
char *random_text(GRand *random, int most);
