/* Curves as numbers.
 *
 * A TensorBoard file is records: a u64 length, its masked CRC32C, a protocol buffer, and that one's
 * masked CRC32C. The few fields that are written here:
 *
 *     Event { double wall_time = 1; int64 step = 2; string file_version = 3; Summary summary = 5; }
 *     Summary { Value value = 1; }        Value { string tag = 1; float simple_value = 2; } */
#include "sessions/export/formats.h"

#include "datasets/writer.h"
#include "sessions/fields.h"

#include <isa-l/crc.h>
#include <math.h>

G_STATIC_ASSERT(G_BYTE_ORDER == G_LITTLE_ENDIAN);

static const char *const tags[CURVE_COUNT] = {"loss/train", "loss/dev", "f1/train", "f1/dev"};

static double steps_per_epoch(const Run *run)
{
    return ceil(number_at(json_object_get(run->summary, "examples"), "train") /
                run->settings->batch);
}

static void write_number(Writer *writer, double number)
{
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    writer_text(writer, NULL, g_ascii_formatd(text, sizeof text, "%.8g", number));
}

void curves_write_csv(Run *const *runs, int count, GString *out)
{
    Writer writer = {.format = WRITER_CSV,
                     .out = g_string_append(out, "run,metric,epoch,step,value\n")};
    for (Run *const *run = runs; run < runs + count; run++) {
        double steps = steps_per_epoch(*run);
        for (Curve curve = 0; curve < CURVE_COUNT; curve++)
            for (guint i = 0; i < (*run)->curves[curve]->len; i++) {
                CurvePoint point = g_array_index((*run)->curves[curve], CurvePoint, i);
                writer_text(&writer, NULL, (*run)->name);
                writer_text(&writer, NULL, tags[curve]);
                write_number(&writer, point.epoch);
                writer_integer(&writer, NULL, llround(point.epoch * steps));
                write_number(&writer, point.value);
                writer_end_row(&writer);
            }
    }
}

/* ---- TensorBoard ---- */

typedef enum { WIRE_VARINT = 0, WIRE_DOUBLE = 1, WIRE_BYTES = 2, WIRE_FLOAT = 5 } Wire;

static void put_varint(GString *out, uint64_t value)
{
    for (; value >= 0x80; value >>= 7)
        g_string_append_c(out, (char)(value | 0x80));
    g_string_append_c(out, (char)value);
}

static void put_field(GString *out, int number, Wire wire, const void *bytes, size_t size)
{
    put_varint(out, number << 3 | wire);
    if (wire == WIRE_BYTES)
        put_varint(out, size);
    g_string_append_len(out, bytes, size);
}

static void put_checked(GString *out, const void *bytes, size_t size)
{
    uint32_t crc = ~crc32_iscsi((unsigned char *)bytes, size, ~0u);
    uint32_t masked = (crc >> 15 | crc << 17) + 0xa282ead8;
    g_string_append_len(g_string_append_len(out, bytes, size), (char *)&masked, sizeof masked);
}

/* `content` is the event's field of that number. */
static void put_event(GString *out, double time, uint64_t step, int number, const GString *content)
{
    g_autoptr(GString) event = g_string_new(NULL);
    put_field(event, 1, WIRE_DOUBLE, &time, sizeof time);
    put_field(event, 2, WIRE_VARINT, "", 0);
    put_varint(event, step);
    put_field(event, number, WIRE_BYTES, content->str, content->len);
    put_checked(out, &(uint64_t){event->len}, sizeof(uint64_t));
    put_checked(out, event->str, event->len);
}

/* Points carry no time of their own, so all have the run's start. */
void curves_write_events(const Run *run, GString *out)
{
    g_autoptr(GDateTime) started =
        g_date_time_new_from_iso8601(text_at(run->summary, "started"), NULL);
    double time = started ? g_date_time_to_unix(started) : 0, steps = steps_per_epoch(run);
    g_autoptr(GString) content = g_string_new("brain.Event:2"), value = g_string_new(NULL);
    put_event(out, time, 0, 3, content);
    for (Curve curve = 0; curve < CURVE_COUNT; curve++)
        for (guint i = 0; i < run->curves[curve]->len; i++) {
            CurvePoint point = g_array_index(run->curves[curve], CurvePoint, i);
            put_field(g_string_truncate(value, 0), 1, WIRE_BYTES, tags[curve], strlen(tags[curve]));
            put_field(value, 2, WIRE_FLOAT, &(float){point.value}, sizeof(float));
            put_field(g_string_truncate(content, 0), 1, WIRE_BYTES, value->str, value->len);
            put_event(out, time, llround(point.epoch * steps), 5, content);
        }
}
