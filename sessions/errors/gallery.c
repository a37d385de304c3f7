#include "sessions/errors/gallery.h"

#include "sessions/state.h"

struct Gallery {
    Workbench *workbench;
    Grades *grades;
    int hop;
    int edition;          /* goes up when either changes */
    GHashTable *pictures; /* by the index of their case */
    bool busy;
};

typedef struct {
    Heat *heat; /* NULL if it could not be made */
    int edition;
} Picture;

/* A job's work. Long texts make their figures slow too, so those are made there. */
typedef struct {
    Gallery *gallery;
    Grades *grades;
    int hop, edition;
    GArray *wanted; /* of Grade */
    Heat **heats;
} Batch;

static void picture_free(void *data)
{
    Picture *picture = data;
    g_clear_pointer(&picture->heat, heat_free);
    g_free(picture);
}

static GHashTable *pictures_new(void)
{
    return g_hash_table_new_full(NULL, NULL, NULL, picture_free);
}

Gallery *gallery_new(Workbench *workbench)
{
    return g_memdup2(&(Gallery){workbench, .pictures = pictures_new()}, sizeof(Gallery));
}

void gallery_free(Gallery *gallery)
{
    g_hash_table_unref(gallery->pictures);
    g_clear_pointer(&gallery->grades, grades_unref);
    g_free(gallery);
}

static json_t *paint(void *data, G_GNUC_UNUSED Progress *progress, GError **error)
{
    const Batch *batch = data;
    json_auto_t *rows =
        grades_explain(batch->grades, grade_at(batch->wanted, 0), batch->wanted->len, error);
    for (size_t i = 0; i < json_array_size(rows); i++) {
        json_auto_t *alone = json_pack("[O]", json_array_get(rows, i));
        batch->heats[i] = heat_new(alone, (HeatOptions){.hop = batch->hop});
    }
    return rows ? json_true() : NULL;
}

static void hang(void *data)
{
    g_autofree Batch *batch = data;
    Gallery *gallery = batch->gallery;
    for (guint i = 0; i < batch->wanted->len; i++) {
        Picture *picture = g_memdup2(&(Picture){batch->heats[i], batch->edition}, sizeof(Picture));
        if (batch->grades->cases == gallery->grades->cases)
            g_hash_table_insert(gallery->pictures,
                                GINT_TO_POINTER(grade_at(batch->wanted, i)->index), picture);
        else
            picture_free(picture);
    }
    gallery->busy = false;
    gallery->workbench->revision++;
    grades_unref(batch->grades);
    g_array_unref(batch->wanted);
    g_free(batch->heats);
}

static void start_batch(Gallery *gallery, GArray *wanted)
{
    Batch *batch = g_new(Batch, 1);
    *batch = (Batch){gallery,          grades_ref(gallery->grades), gallery->hop,
                     gallery->edition, g_array_ref(wanted),         g_new0(Heat *, wanted->len)};
    gallery->busy = true;
    job_unref(workbench_start_job(gallery->workbench, paint, batch, hang));
}

static void set_subject(Gallery *gallery, Grades *grades, int hop)
{
    if (gallery->grades == grades && gallery->hop == hop)
        return;
    if (gallery->grades && gallery->grades->cases != grades->cases)
        g_hash_table_remove_all(gallery->pictures);
    g_clear_pointer(&gallery->grades, grades_unref);
    gallery->grades = grades_ref(grades);
    gallery->hop = hop;
    gallery->edition++;
}

void gallery_want(Gallery *gallery, Grades *grades, const Grade *some, int count, int hop)
{
    set_subject(gallery, grades, hop);
    g_autoptr(GHashTable) before = gallery->pictures;
    g_autoptr(GArray) lacking = g_array_new(false, false, sizeof(Grade));
    gallery->pictures = pictures_new();
    for (const Grade *grade = some; grade < some + count; grade++) {
        void *key = GINT_TO_POINTER(grade->index), *picture;
        if (g_hash_table_steal_extended(before, key, NULL, &picture))
            g_hash_table_insert(gallery->pictures, key, picture);
        if (!picture || ((Picture *)picture)->edition != gallery->edition)
            g_array_append_vals(lacking, grade, 1);
    }
    if (lacking->len && !gallery->busy)
        start_batch(gallery, lacking);
}

const Heat *gallery_heat(const Gallery *gallery, const Grade *grade)
{
    const Picture *picture = g_hash_table_lookup(gallery->pictures, GINT_TO_POINTER(grade->index));
    return picture ? picture->heat : NULL;
}
