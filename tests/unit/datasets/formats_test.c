/* Every format but CSV and TSV. */
#include "tests/unit/datasets/support.h"

#define XML_2014                                                                                   \
    "<?xml version='1.0'?>\n<sentences><sentence id='1'><text> Café &amp; tea</text>\n"           \
    "<aspectTerms><aspectTerm term='tea' polarity='positive' from='8' to='11'/>"                   \
    "<aspectTerm term='Café' polarity='conflict' from='1' to='5'/></aspectTerms>"                 \
    "<aspectCategories><aspectCategory category='food' polarity='neutral'/></aspectCategories>"    \
    "</sentence><sentence id='2'><text>Bye</text></sentence></sentences>"
#define XML_2015(opinions)                                                                         \
    "<Reviews><Review><sentences><sentence><text>Hot tea</text><Opinions>" opinions                \
    "</Opinions></sentence></sentences></Review></Reviews>"

static void semeval(void **state G_GNUC_UNUSED)
{
    static const Case cases[] = {
        {.content = XML_2014,
         "term; Café & [tea] = positive; skipped 1 sentence without aspects; skipped 1 conflict"},
        {XML_2014,
         "category; Café & tea <food> = neutral; skipped 1 sentence without aspects",
         {.task = TASK_CATEGORY}},
        {XML_2014,
         "error: file: it has no labels for task=message; it has for task=term",
         {.task = TASK_MESSAGE}},
        {.content =
             XML_2015("<Opinion target='tea' category='A#B' polarity='x' from='4' to='7'/>"
                      "<Opinion target='NULL' category='A#C' polarity='y' from='2' to='5'/>"),
         "term; Hot [tea] = x; skipped 1 no target"},
        {.content = XML_2015("<Opinion category='A#B' polarity='x'/>"),
         "category; Hot tea <A#B> = x"},
        {.content = XML_2015("\n<Opinion category='A#B'/>"),
         "error: file:2: the row has no label..."},
        {.content = "<sentences>\n<sentence><text>a & b", "error: file:2: malformed XML..."},
        {.content = "<sentences>\n<sentence><text>caf\xe9 au lait</text></sentence></sentences>",
         "error: file:2: this is not UTF-8 text..."},
        {.content = "<?xml version='1.0'?><html/>", "error: file: this XML has no <sentence>..."},
    };
    CHECK_CASES(describe_dataset, cases);
    static const Case unlabelled[] = {
        {.content = XML_2014,
         "1 Café & [tea] id=1 polarity=positive; "
         "1 [Café] & tea id=1 polarity=conflict; 2 Bye id=2 polarity="},
        {XML_2014, "1 Café & tea id=1; 2 Bye id=2", {.task = TASK_MESSAGE}},
        {"<?xml version='1.0' encoding='UTF-8'?><sentences><sentence><text>caf\xe9</text>"
         "</sentence></sentences>",
         "1 café id=",
         {.task = TASK_MESSAGE, .encoding = "latin1"}},
    };
    CHECK_CASES(describe_records, unlabelled);
}

static void xml_opens_no_other_file(void **state G_GNUC_UNUSED)
{
    scratch_write("other", "private");
    scratch_write("file", "<!DOCTYPE sentences [<!ENTITY e SYSTEM 'other'>]>"
                          "<sentences><sentence><text>a &e;</text></sentence></sentences>");
    assert_described(describe_records("file", (ReadOptions){.task = TASK_MESSAGE}), "1 a &e; id=");
}

static void three_lines(void **state G_GNUC_UNUSED)
{
    static const Case cases[] = {
        {.content = "tea -LRB- é -RRB- $T$ or $T$\r\ntea\r\n-1\r\n\r\n$T$ !\nHot soup\n1",
         "term; tea ( é ) [tea] or tea = negative; [Hot soup] ! = positive"},
        {.content = "$T$\na\nPositive\n", "term; [a] = positive"},
        {.content = "$T$\na\n0\n$T$\nb\n2\n", "term; [a] = 0; [b] = 2"},
        {.content = "$T$\na\n$T$\nb\n1\n", "error: file:1: the example has no label..."},
        {.content = "$T$\na\n1\nb\nb\n1\n", "error: file:4: expected a text with $T$..."},
    };
    CHECK_CASES(describe_dataset, cases);
}

static void tweets(void **state G_GNUC_UNUSED)
{
    static const Case cases[] = {
        {.content = "1\tneutral\t\"Why\\u002c \\\"\"\"\"so\\\"\"\"\"\"\n"
                    "2\t77\tobjective-OR-neutral\tWhy\\u002c \\\"\"so\\\"\"\n"
                    "3\tneutral\t\"Why, \"\"\"\"so\"\"\"\"\"\n",
         "message; Why, \"so\" = neutral; Why, \"so\" = neutral; Why, \"so\" = neutral"},
        {.content = "1\tpositive\t\\ud83d\\ude00 \\ud83d &amp; &#39; &x; \\m/\n"
                    "2\tnegative\tNot Available\n",
         "message; 😀 \\ud83d & ' &x; \\m/ = positive; skipped 1 tweet not available"},
        {.content = "1\tpositive\ta\nb\n", "error: file:2: expected an id, a label and a tweet..."},
        {.content = "1:\ta\tb \t:: joy\n", "message; a\tb = joy"},
    };
    CHECK_CASES(describe_dataset, cases);
}

#define A "{\"text\": \"a\", \"label\": 1}"
#define B "{\"label\": 2.0, \"text\": \"b\"}"

static void json(void **state G_GNUC_UNUSED)
{
    static const char *const files[] = {
        A "\r\n\r\n" B,
        "\ufeff[" A ", " B "]",
        "[\n" A ",\n" B "\n]\n",
        "{\n\"text\": \"a\", \"label\": 1}\n" B,
        "{\"x\": " A ", \"y\": " B "}",
        "{\"version\": 1, \"authors\": [{\"name\": \"n\"}], \"data\": [" A ", " B "]}",
        "{\"text\": [\"a\", \"b\"], \"label\": [1, 2]}",
        "{\"text\": {\"0\": \"a\", \"1\": \"b\"}, \"label\": {\"1\": 2, \"0\": 1}}",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++)
        check_cases(describe_dataset, &(Case){.content = files[i], "message; a = 1; b = 2"}, 1);
    static const Case faults[] = {
        {.content = A "\n{\"text\": }\n", "error: file:2: not valid JSON..."},
        {.content = "\n[" A ",\n" B ",]", "error: file:3: not valid JSON..."},
        {.content = "[" A ", {\"text\": \"b\"}]", "error: file: record 2: the row has no label..."},
        {.content = "[" A ", 7]", "error: file: record 2: not a JSON object"},
        {.content = "{\"train\": [" A "], \"test\": [" B "]}",
         "error: file: both \"train\" and \"test\" hold records..."},
        {.content = "{\"data\": [{\"avis\": \"a\"}]}",
         "error: file: no text column among (avis)..."},
        {.content = "\n{\"text\": oops}\n" A, "error: file:2: not valid JSON..."},
        {.content = "[]", "error: file: it holds no examples"},
    };
    CHECK_CASES(describe_dataset, faults);
}

static const char *write_workbook(const char *first, const char *second)
{
    g_autofree char *one =
        g_strdup_printf("<worksheet><sheetData>%s</sheetData></worksheet>", first);
    g_autofree char *two = g_strdup_printf("<x:worksheet xmlns:x='x'>%s</x:worksheet>", second);
    const char *relationships =
        "<Relationships><Relationship Id='a' Target='1.xml'/>"
        "<Relationship Id='b' Target='/xl/2.xml'/>"
        "<Relationship Id='c' Type='x/sharedStrings' Target='s.xml'/></Relationships>";
    const char *strings =
        "<sst><si><t>Text</t></si><si><t>Stars</t></si><si><r><t>Good </t></r>"
        "<r><t>tea_x000D_\n_x005F_x0041_</t></r><rPh><t>sound</t></rPh></si></sst>";
    const char *members[] = {
        "xl/workbook.xml",
        "<workbook xmlns:r='r'><sheet name='One' r:id='a'/><sheet name='Two' r:id='b'/></workbook>",
        "xl/_rels/workbook.xml.rels",
        relationships,
        "xl/s.xml",
        strings,
        "xl/1.xml",
        one,
        "xl/2.xml",
        two,
        NULL,
    };
    return scratch_zip("book", members);
}

#define NOTES "<row><c t='inlineStr'><is><t>Notes</t></is></c></row>"
#define HEAD "<row r='3'><c r='B3' t='s'><v>0</v></c><c r='D3' t='s'><v>1</v></c></row>"
#define ROWS                                                                                       \
    "<row r='4'><c r='B4' t='s'><v>2</v></c><c r='D4'><f>2+3</f><v>5</v></c></row><row r='5'/>"    \
    "<row><c/><c t='inlineStr'><is><t>Bad</t></is></c><c/><c t='b'><v>0</v></c></row>"
#define READ "message; Good tea\n_x0041_ = 5; Bad = false"

static void workbooks(void **state G_GNUC_UNUSED)
{
    const ReadOptions none = {0};
    assert_described(describe_dataset(write_workbook(NOTES HEAD ROWS, ""), none), READ);
    assert_described(describe_dataset(write_workbook(NOTES, HEAD ROWS), none), READ);
    assert_described(describe_dataset(write_workbook(HEAD, HEAD ROWS), none),
                     "error: book: sheets \"One\" and \"Two\" both hold texts; name one...");
    assert_described(describe_dataset("book:Two", none), READ);
    assert_described(describe_dataset("book:Six", none), "error: book:Six: there is no such...");
    write_workbook(HEAD "<row r='9'><c r='B9' t='s'><v>3</v></c></row>", "");
    assert_described(describe_dataset("book", none), "error: book:9: a cell refers to a text...");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(semeval),     SCRATCH_TEST(xml_opens_no_other_file),
        SCRATCH_TEST(three_lines), SCRATCH_TEST(tweets),
        SCRATCH_TEST(json),        SCRATCH_TEST(workbooks),
    };
    return cmocka_run_group_tests_name("formats", tests, NULL, NULL);
}
