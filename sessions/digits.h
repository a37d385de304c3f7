/* Numbers as people read them. */
#pragma once

/* The text lasts as long as the expression that asked for it. */
typedef struct {
    char text[32];
} Digits;

Digits digits_count(long count);        /* 3,102 */
Digits digits_duration(double seconds); /* 0.4 s, 12 s, 3 min 5 s */
Digits digits_real(double number);      /* as few as read back exactly */
