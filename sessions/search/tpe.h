/* The default search. Private to this folder. */
#pragma once

#include "sessions/search/history.h"

/* False if it finds nothing new, or has too little to go on. */
bool tpe_suggest(const Search *search, int number, Dice *dice, Point *point);
