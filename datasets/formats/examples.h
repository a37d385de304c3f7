/* The format in which a script's examples reach a run; the manual's formats.md describes it. Unlike
 * a table, it says what its task and measure are, and no setting changes how it is read. */
#pragma once

#include "datasets/dataset.h"

#define EXAMPLES_SUFFIX ".examples"

/* The data set's task, scored labels and examples, which need not have labels. */
GString *examples_write(const Dataset *dataset);

/* A first line that makes the rest plain lines, whatever they look like. */
#define EXAMPLES_TYPED "#dymem-examples 1 typed macro\n"
