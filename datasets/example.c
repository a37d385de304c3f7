#include "datasets/example.h"

#include <stddef.h>

const char *const task_names[] = {"auto", "term", "category", "message", NULL};
