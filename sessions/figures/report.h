/* The workbench's JSON values as figures. Each report starts with a line that can stand alone. */
#pragma once

#include "sessions/digits.h"
#include "sessions/fields.h"
#include "sessions/figures/figure.h"

void report_run(json_t *summary, Figures *figures);
void report_runs(json_t *summaries, Figures *figures);
void report_sweep(json_t *sweep, Figures *figures);
void report_sweeps(json_t *sweeps, Figures *figures);
void report_scores(json_t *scores, Figures *figures);
void report_explanation(json_t *explained, Figures *figures);
void report_comparison(json_t *value, Figures *figures);

void report_data(json_t *survey, Figures *figures);
void report_export(json_t *value, Figures *figures);
void report_predictions(json_t *value, Figures *figures);
void report_fetch(json_t *value, Figures *figures);

/* Any object, as names and values. */
void report_facts(json_t *facts, Figures *figures);

/* A string, as it is; nothing for any other value. */
void report_message(json_t *message, Figures *figures);

/* A setting's value as it would be typed; and an object of them, as "lr=0.01 l2=0". */
char *report_setting_text(json_t *value);
char *report_settings_text(json_t *settings);

/* What always giving the commonest label would score, if the object has a "majority". */
void report_majority(json_t *scores, Figures *figures);

/* A row for each label of a scores object. */
Tabular *report_labels_table(json_t *scores, bool with_f1);

/* "test" if a summary has scores on that, or else "dev". */
const char *report_final_part(json_t *summary);

/* The ink for a name in run_state_names. */
Ink report_state_ink(const char *state);
