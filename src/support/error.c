#include "support/error.h"

#include <stdarg.h>
#include <stdio.h>

enum { SENTENCE_CAPACITY = 1024 }; // room for a problem's text form and a compiler's complaint

static _Thread_local char sentence[SENTENCE_CAPACITY];

skfft_status fail(skfft_status status, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(sentence, sizeof sentence, format, arguments);
    va_end(arguments);
    return status;
}

const char *skfft_error(void) {
    return sentence;
}
