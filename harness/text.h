/* Text from users and plug-ins, which may hold any bytes. */
#pragma once

#include "device/base.h"
#include <stdio.h>

/* The length of the character that `text` starts with, or 0 if it is not UTF-8. */
size_t character_bytes(const char *text);
/* Whether it is all UTF-8, with nothing that a terminal would obey. */
bool is_printable(const char *text);
/* Writes '?' for each byte that is not printable. */
void write_printable(FILE *file, const char *text);

/* Writes one CSV field that a spreadsheet will not take for a formula. */
void write_csv_text(FILE *file, const char *text);
void write_json_text(FILE *file, const char *text);
