#include "sessions/errors/inspection.h"

#include "sessions/state.h"

typedef struct {
    Inspection inspection;
    Cores *cores;
    InspectionThen *then;
    void *data;
} Work;

static bool grade(Work *work, const Predictor *predictor, Progress *progress, GError **error)
{
    Inspection *inspection = &work->inspection;
    if (inspection->origin)
        inspection->cases = origin_read(inspection->origin, predictor->model, progress, error);
    if (!inspection->cases || !progress_report(progress, "scoring", -1, error))
        return false;
    cores_join(work->cores);
    inspection->grades =
        grades_new(inspection->cases, predictor, cores_grant(work->cores, 0), error);
    cores_leave(work->cores);
    return inspection->grades;
}

static json_t *inspect(const Predictor *predictor, void *data, Progress *progress, GError **error)
{
    Work *work = data;
    Inspection *inspection = &work->inspection;
    if (!inspection->grades && !grade(work, predictor, progress, error))
        return NULL;
    if (!grades_have_aspects(inspection->grades) &&
        (json_object_get(inspection->slice, "aspect") ||
         json_object_get(inspection->slice, "opposite")))
        return (void)FAIL_USAGE(error, "whole messages have no aspects to slice by"), NULL;
    Review *review = inspection->review = review_new(inspection->grades, inspection->slice);
    if (!inspection->heading)
        return json_true();
    if (!review_name_cell(review, inspection->gold, inspection->predicted, &inspection->cell,
                          error))
        return NULL;
    json_t *body = review_to_json(review, inspection->cell, inspection->rows, progress, error);
    json_t *value = body ? json_deep_copy(inspection->heading) : NULL;
    json_object_update_new(value, body);
    return value;
}

static void finish(Job *job, void *data)
{
    g_autofree Work *work = data;
    Inspection *inspection = &work->inspection;
    work->then(job, inspection, work->data);
    json_decref(inspection->slice);
    json_decref(inspection->heading);
    g_free(inspection->gold);
    g_free(inspection->predicted);
    g_clear_pointer(&inspection->origin, origin_free);
    g_clear_pointer(&inspection->cases, cases_unref);
    g_clear_pointer(&inspection->grades, grades_unref);
    g_clear_pointer(&inspection->review, review_free);
}

Job *inspection_start(Inspection inspection, InspectionThen *then, void *data)
{
    Workbench *workbench = inspection.run->link->workbench;
    Work *work = g_new(Work, 1);
    *work = (Work){inspection, &workbench->cores, then, data};
    Job *job = question_ask(workbench, inspection.run, (Question){inspect, work, NULL});
    job_then(job, finish, work);
    return job;
}
