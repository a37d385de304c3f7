#include "datasets/formats/xml.h"

#include "datasets/input.h"

#include <pthread.h>

struct Xml {
    xmlTextReader *reader;
    char *name;
    Span unread;
    size_t size;
    GError *failure;
};

/* libxml2 made this argument const in 2.12. */
#if LIBXML_VERSION >= 21200
typedef const xmlError Fault;
#else
typedef xmlError Fault;
#endif

static void keep_first_fault(void *data, Fault *fault)
{
    Xml *xml = data;
    if (xml->failure || fault->level < XML_ERR_FATAL)
        return;
    g_autofree char *message = g_strchomp(unicode_excerpt(fault->message ?: ""));
    if (strstr(message, "UTF-8"))
        (void)FAIL(&xml->failure, "%s:%d: " NOT_UTF8, xml->name, fault->line);
    else if (fault->code == XML_ERR_DOCUMENT_END) /* its own words for this are misleading */
        (void)FAIL(&xml->failure, "%s:%d: malformed XML: it is cut short, or goes on past its end",
                   xml->name, fault->line);
    else
        (void)FAIL(&xml->failure, "%s:%d: malformed XML: %s", xml->name, fault->line, message);
}

static int give_bytes(void *data, char *buffer, int size)
{
    Span *unread = data;
    size = MIN((size_t)size, span_length(*unread));
    memcpy(buffer, unread->begin, size);
    unread->begin += size;
    return size;
}

Xml *xml_new(Span document, const char *name, bool decoded)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, xmlInitParser);
    Xml *xml = g_new0(Xml, 1);
    xml->name = g_strdup(name);
    xml->unread = document;
    xml->size = span_length(document);
    /* Faults of encoding bypass the reader's handler for this thread's, which would print them. */
    xmlSetStructuredErrorFunc(xml, keep_first_fault);
    int options = XML_PARSE_NONET | XML_PARSE_NOCDATA | XML_PARSE_BIG_LINES;
    xml->reader = xmlReaderForIO(give_bytes, NULL, &xml->unread, NULL, NULL,
                                 options | (decoded ? XML_PARSE_IGNORE_ENC : 0));
    xmlSetStructuredErrorFunc(NULL, NULL);
    return xml;
}

void xml_free(Xml *xml)
{
    if (!xml)
        return;
    xmlFreeTextReader(xml->reader);
    g_clear_error(&xml->failure);
    g_free(xml->name);
    g_free(xml);
}

double xml_fraction(const Xml *xml)
{
    return 1 - (double)span_length(xml->unread) / MAX(xml->size, 1);
}

bool xml_is(const xmlNode *node, const char *name)
{
    return node->type == XML_ELEMENT_NODE && !g_ascii_strcasecmp((const char *)node->name, name);
}

bool xml_next(Xml *xml, const char *name, const xmlNode **element, GError **error)
{
    int status;
    xmlSetStructuredErrorFunc(xml, keep_first_fault);
    while ((status = xmlTextReaderRead(xml->reader)) == 1)
        if (xmlTextReaderNodeType(xml->reader) == XML_READER_TYPE_ELEMENT &&
            xml_is(xmlTextReaderCurrentNode(xml->reader), name))
            break;
    *element = status == 1 ? xmlTextReaderExpand(xml->reader) : NULL;
    xmlSetStructuredErrorFunc(NULL, NULL);
    if (xml->failure)
        return FAIL(error, "%s", xml->failure->message);
    return *element || !status || FAIL(error, "%s: malformed XML", xml->name);
}

/* The node after `node` in document order, inside `root`. */
static const xmlNode *walk(const xmlNode *root, const xmlNode *node)
{
    if (node->type == XML_ELEMENT_NODE && node->children)
        return node->children;
    while (node != root && !node->next)
        node = node->parent;
    return node == root ? NULL : node->next;
}

const xmlNode *xml_find(const xmlNode *root, const xmlNode *after, const char *name)
{
    while ((after = walk(root, after)) && !xml_is(after, name))
        ;
    return after;
}

const char *xml_attribute(const xmlNode *element, const char *name)
{
    for (const xmlAttr *attribute = element->properties; attribute; attribute = attribute->next)
        if (!g_ascii_strcasecmp((const char *)attribute->name, name) && attribute->children &&
            attribute->children->type == XML_TEXT_NODE)
            return (const char *)attribute->children->content;
    return "";
}

void xml_append_text(GString *out, const xmlNode *element)
{
    for (const xmlNode *node = element; node; node = walk(element, node))
        if (node->type == XML_TEXT_NODE)
            g_string_append(out, (const char *)node->content);
        else if (node->type == XML_ENTITY_REF_NODE) /* a document's own entities stay as written */
            g_string_append_printf(out, "&%s;", (const char *)node->name);
}
