/* What lies between a scene's heading and its caption. Each fills the canvas that it is given. */
#pragma once

#include "scripting/talk/talk.h"
#include "tui/panels/panels.h"

/* A title scene has no heading: this draws that too. */
void slide_draw_title(Canvas canvas, const Slide *slide);

void slide_draw_text(Canvas canvas, const Slide *slide);
void slide_draw_training(Canvas canvas, const Scene *scene);
void slide_draw_curves(Canvas canvas, const Scene *scene);
void slide_draw_confusion(Canvas canvas, const Slide *slide);
void slide_draw_attention(Canvas canvas, const Scene *scene);

/* The fewest rows in which that can show everything, at the canvas's width. */
int slide_attention_least_rows(Canvas canvas, const Scene *scene);
