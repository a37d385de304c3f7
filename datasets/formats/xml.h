/* libxml2's pull parser, made to fail with one line, and never to open a file or an address. */
#pragma once

#include "datasets/error.h"
#include "datasets/unicode.h"

#include <libxml/xmlreader.h>

typedef struct Xml Xml;

/* It borrows `document`, which is `decoded` if it is UTF-8 whatever it declares. */
Xml *xml_new(Span document, const char *name, bool decoded);
void xml_free(Xml *xml);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Xml, xml_free)

/* The next element of this name, with all inside it, until the next call; NULL at the end. */
bool xml_next(Xml *xml, const char *name, const xmlNode **element, GError **error);

/* How much of the document has been read. */
double xml_fraction(const Xml *xml);

/* The next element of this name after `after`, at any depth inside `root`; the first if `after` is
 * `root`. Names are compared without their namespaces, in any letter case. */
const xmlNode *xml_find(const xmlNode *root, const xmlNode *after, const char *name);
bool xml_is(const xmlNode *node, const char *name);

/* An attribute's value, or "". */
const char *xml_attribute(const xmlNode *element, const char *name);

/* Appends the text inside `element`, which may be NULL. */
void xml_append_text(GString *out, const xmlNode *element);
