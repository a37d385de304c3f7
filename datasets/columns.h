/* Which column is what: by the settings, or else by the usual names, in any case and order. */
#pragma once

#include "datasets/reader.h"

typedef enum {
    ROLE_TEXT,
    ROLE_ASPECT,
    ROLE_LABEL,
    ROLE_FROM,
    ROLE_TO,
    ROLE_ORDINAL,
    ROLES,
} Role;

extern const char *const role_names[];

typedef struct {
    int at[ROLES]; /* each role's column, or -1 */
    Task task;     /* TASK_AUTO if the names leave it open whether aspects are terms */
    bool stance;   /* the columns are those of SemEval's stance files */
} Columns;

/* The message of an error does not name the file. */
bool columns_assign(Columns *columns, const GPtrArray *names, const ReadOptions *options,
                    GError **error);

/* The roles that a column of this name could have, one bit each. */
unsigned columns_roles(const char *name, const ReadOptions *options);
