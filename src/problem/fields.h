// The fields of skfft_problem as a table, which parsing, formatting and checking all walk.
#pragma once
#include "skfft.h"

#include <locale.h>

// A value of an enumeration and its word. A list of them ends with a null name.
typedef struct {
    const char *name;
    int value;
} Choice;

typedef enum {
    FORM_CHOICE,  // an enumeration
    FORM_CHOICES, // one for each axis
    FORM_NUMBERS, // an int64_t for each axis
    FORM_AXES,    // a bit for each axis, written as a list of axis numbers
    FORM_COUNT,   // an int
    FORM_REAL,
    FORM_DEVICE,
    FORM_FLAG,
} Form;

typedef struct {
    const char *name; // as in C
    size_t offset;
    Form form;
    const Choice *choices;
    bool stands_alone; // its words need no "name=" before them
} Field;

// The first word of the text form.
typedef struct {
    const char *name;
    skfft_kind kind;
    skfft_type type; // of both sides
} TypeWord;

// Each ends with a null name.
extern const Field FIELDS[];
extern const TypeWord TYPE_WORDS[];
extern const Choice BASES[];

static inline const void *field_in(const skfft_problem *problem, const Field *field) {
    return (const char *)problem + field->offset;
}

// NULL if the value is not one of the choices.
const char *choice_name(const Choice *choices, int value);

// Numbers in the text form have a decimal point, whatever the program's locale. The second call
// takes what the first returned.
locale_t enter_c_locale(void);
void leave_c_locale(locale_t previous);

// The shorthands of the text form, for any problem with a valid rank.
bool has_batch(const skfft_problem *problem); // axis 0, and no other
void set_every_basis(skfft_problem *problem, skfft_basis basis);
bool lay_out_in_columns(skfft_problem *problem); // false if the shapes are out of range
